"""Hands each part of a case to its reader. Readers load on first use, to keep start-up short."""

import ast
import re
from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from posixpath import dirname

from sayso.code.facts.apis import BadSyntax
from sayso.code.languages.javascript import kinds as javascript
from sayso.code.languages.python.extract.model import Extract
from sayso.code.languages.python.parse.program import Program
from sayso.code.languages.python.parse.programs import TooDeepError, read_source
from sayso.code.languages.python.project.project import Project
from sayso.code.languages.python.project.unit import Reading
from sayso.code.languages.python.project.units import Units
from sayso.code.unknowns import DOES_NOT_PARSE, UNREAD_REQUIREMENT, UNREADABLE, other_language
from sayso.core.case import Case, is_one_part
from sayso.core.errors import InputError
from sayso.core.text import split_lines
from sayso.input.file_kinds import kind_of
from sayso.input.languages import language_of_tag, script_kind
from sayso.input.lines import Line, extent_of, lines_of


def read_python(case: Case, python_version: str | None) -> Reading:
    """All the Python in a case. `python_version` is the user's setting, and overrides the case."""
    texts = {**case.context, **case.files}
    project = Project(texts)
    units = Units(case, project, python_version)
    reading = Reading()
    modules: dict[str, list[Program]] = defaultdict(list)
    documents = [
        _read_part(case, path, text)
        for path, text in case.files.items()
        if not _is_only_manifest(path, project)
    ]
    if case.response and case.response.strip():
        documents.append(_read_part(case, None, case.response))
    for document in documents:
        reading.bad_syntax += document.bad_syntax
        reading.unchecked += document.unchecked
        program = document.program
        # Where there is a manifest, a comment in a module is only an old note.
        if program and not (program.kind == "file" and program.file and project.manifests):
            _read_notes(program, document)
        declares = document.stands_alone or document.requirements or document.requires_python
        if program and program.kind == "file" and not declares:
            modules[units.group(dirname(program.file or ""))].append(program)
        else:
            units.add_extract(document)
    for folder, programs in modules.items():
        units.add_modules(folder, programs)
    for path, manifest in project.manifests.items():
        if path in case.files:
            units.add_manifest(path, manifest)
            reading.bad_syntax += manifest.bad_syntax
            reading.unchecked += manifest.unchecked
            reading.unchecked += [
                DOES_NOT_PARSE.entry(path, each.location) for each in manifest.bad_syntax
            ]
        elif manifest.bad_syntax:
            bad = manifest.bad_syntax[0]
            reason = f"line {bad.location.line}: {bad.message}"
            reading.unchecked.append(
                UNREAD_REQUIREMENT.entry(f"requirements in {path}", reason=reason)
            )
    reading.units = units.finished()
    reading.unchecked = list(dict.fromkeys(reading.unchecked + project.unchecked + units.unchecked))
    manifests = (text for path, text in case.files.items() if _is_only_manifest(path, project))
    reading.lines = sum(map(_line_count, manifests)) + sum(_length(doc, case) for doc in documents)
    return reading


def _is_only_manifest(path: str, project: Project) -> bool:
    return path in project.manifests and kind_of(path) != "source"


def _read_notes(program: Program, document: Extract) -> None:
    """Models often say what to install in a comment or a docstring above the imports."""
    lines = enumerate(zip(program.lines, program.origins, strict=True), 1)
    for number, (text, origin) in lines:
        if ("install " in text or " add " in text) and not origin.quoted:
            from sayso.code.languages.python.extract.install_commands import (
                read_installs_in_prose,
            )

            line = Line(text, origin.line, origin.shift, origin.snippet, origin.cell)
            if _in_docstring(program, number):
                read_installs_in_prose(line.saying(re.sub("\"{3}|'{3}", "   ", text)), document)
            elif "#" in text:
                read_installs_in_prose(line.cut(text.index("#") + 1), document)


def _in_docstring(program: Program, line: int) -> bool:
    body = program.tree.body
    at = bisect_right(body, line, key=lambda statement: statement.lineno)
    match body[at - 1] if at else None:
        case ast.Expr(ast.Constant(str()), end_lineno=int(last)):
            return line <= last
    return False


def _length(document: Extract, case: Case) -> int:
    """A source file counts whole; of anything else, the lines that were taken from it."""
    program = document.program
    is_source = program.kind == "file" if program else kind_of(document.file or "") == "source"
    if is_source:
        return _line_count(case.files[document.file] if document.file else case.response or "")
    places = [each.location for each in document.requirements]
    places += [each.location for each in document.bad_syntax]
    taken = {(origin.cell, origin.line) for origin in program.origins} if program else set()
    return len(taken | {(place.cell, place.line) for place in places})


def _line_count(text: str) -> int:
    lines = split_lines(text)
    return len(lines) - (not lines[-1])


def _read_part(case: Case, path: str | None, text: str) -> Extract:
    """A file or the response. One that cannot be read is listed, unless the case has no other."""
    try:
        if path is None:
            return _read_response(text, case.language, case.prompt)
        return _read_file(path, text, case.prompt)
    except (TooDeepError, InputError) as error:
        name, reason = path or "the response", error.args[0]
        if is_one_part(case):
            raise InputError(f"{name} {reason.removeprefix('it ')}") from error
        place = extent_of(lines_of(text), path)
        return Extract(file=path, unchecked=[UNREADABLE.entry(name, place, reason=reason)])


def _read_file(path: str, text: str, prompt: str | None) -> Extract:
    match kind_of(path, text):
        case "source":
            return _read_script(text, path)
        case "notebook":
            from sayso.code.languages.python.extract.notebook import read_notebook

            return read_notebook(text, path)
        case "answer":
            from sayso.code.languages.python.extract.answer import read_answer

            return read_answer(text, path, prompt)
        case "shell":
            return _read_shell(text, path)
    return Extract(file=path)


def _read_response(text: str, tag: str | None, prompt: str | None) -> Extract:
    language = language_of_tag(tag) if tag else None
    script = None
    if language == "Python":
        with suppress(TooDeepError):  # That may be so of only one of its blocks.
            script = _read_script(text, None)
    if script and script.program:
        return script
    from sayso.code.languages.python.extract.answer import read_answer
    from sayso.code.languages.python.extract.detection import is_bare_python
    from sayso.input.fences import has_fence

    # Models fence their code even when asked not to.
    if tag and language != "Markdown" and not has_fence(text):
        if language == "Python":
            return script or _read_script(text, None)
        if language == "shell":
            return _read_shell(text, None)
        if language in javascript.LANGUAGES:
            return Extract(file=None)
        if language or tag.lower() not in ("text", "txt", "plain", "plaintext"):
            place = extent_of(lines_of(text), None)
            return Extract(file=None, unchecked=[other_language(language or tag, place)])
    if not tag and is_bare_python(text):
        return _read_script(text, None)
    return read_answer(text, None, prompt)


def _read_script(text: str, file: str | None) -> Extract:
    document = Extract(file=file)
    source = read_source(text, file)
    if isinstance(source, BadSyntax):
        document.bad_syntax.append(source)
        place = extent_of(lines_of(text), file)
        document.unchecked.append(DOES_NOT_PARSE.entry(file or "the code", place))
    else:
        document.program = source
    if "# /// script" in text:
        from sayso.code.languages.python.manifests.pyproject import read_header

        if header := read_header(lines_of(text), file):
            document.requirements = header.requirements
            document.requires_python = header.python
            document.stands_alone = header.declares and not header.partial
            document.bad_syntax += header.bad_syntax
    return document


def _read_shell(text: str, file: str | None) -> Extract:
    from sayso.code.languages.python.extract.install_commands import read_installs

    document = Extract(file=file)
    read_installs(lines_of(text), document, script_kind(file or "") or "shell")
    return document
