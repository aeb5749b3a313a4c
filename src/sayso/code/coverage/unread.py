"""Lists the files, blocks and shell commands of a case that no inspector read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, splitext

from sayso.code import unknowns
from sayso.code.dependencies.kinds import is_manifest as is_foreign_manifest
from sayso.code.language import LanguageResult
from sayso.code.languages.javascript import kinds as javascript
from sayso.code.project.unreadable import unreadable_file
from sayso.code.unknowns import other_language
from sayso.core.case import Case
from sayso.core.report import Unchecked
from sayso.core.wording import clipped
from sayso.input.blocks import DIFF_TAGS, Block
from sayso.input.fences import has_fence
from sayso.input.file_kinds import kind_of
from sayso.input.languages import (
    NOT_READ,
    ScriptKind,
    format_of_file,
    format_of_tag,
    language_of_file,
    language_of_tag,
    script_kind,
)
from sayso.input.lines import Line, extent_of, lines_of
from sayso.input.markdown import read_markdown

_CHECKED = ("Python", *javascript.LANGUAGES)
_UNTAGGED = ("", "code", "text", "txt", "plain", "plaintext", *DIFF_TAGS)
_OUTPUT_TAGS = ("output", "stdout", "stderr", "log", "traceback", "pytb")
_DATA_TAGS = ("csv", "ini", "json", "toml", "xml")
_SCRIPTS = {"dockerfile": "Dockerfile", "makefile": "Makefile", "workflow": "CI workflow"}
_PRE = re.compile(r"<pre(?:\s[^<>]*+)?>", re.IGNORECASE)
_TYPED_AT_A_PROMPT = re.compile(r"\s*+\$ ")


def unread_parts(case: Case, inspections: Sequence[LanguageResult]) -> Iterator[Unchecked]:
    """Whatever the inspectors neither read nor listed themselves, so that none of it is silent."""
    visited = _Visited(inspections)
    for path, reason in case.unreadable.items():
        yield unreadable_file(path, reason)
    for path, text in case.files.items():
        if text.strip():
            yield from _of_file(path, text, visited)
    if (text := case.response or "").strip():
        language = language_of_tag(case.language or "")
        is_bare = language not in (None, "Markdown") and not has_fence(text)
        if not is_bare:
            yield from _of_answer(None, text, visited)
        elif language == "shell":
            yield from _of_script(None, lines_of(text), "shell", visited)


class _Visited:
    """The places that inspectors read or answered for. A file's are gathered on first use."""

    def __init__(self, inspections: Sequence[LanguageResult]) -> None:
        self._inspections = inspections
        self._places: dict[str | None, dict[int, list[int]]] = {}

    def has_line(self, file: str | None, lines: Iterable[Line]) -> bool:
        columns = self._columns(file)
        return any(
            line.number in columns
            or any((file, line.number) in each.read for each in self._inspections)
            for line in lines
        )

    def has_word(self, file: str | None, words: Iterable[Line]) -> bool:
        columns = self._columns(file)
        return any(
            word.shift <= column <= word.shift + len(word.text)
            for word in words
            for column in columns.get(word.number, ())
        )

    def _columns(self, file: str | None) -> dict[int, list[int]]:
        if not self._places:
            self._places = defaultdict(lambda: defaultdict(list))
            for each in self._inspections:
                listed = (place for entry in each.unchecked for place in entry.locations)
                for place in (*(claim.location for claim in each.claims), *listed):
                    self._places[place.file][place.line].append(place.column)
        return self._places[file]


def _of_file(path: str, text: str, visited: _Visited) -> Iterator[Unchecked]:
    kind = kind_of(path, text)
    if text == NOT_READ and kind != "other":
        place = extent_of(lines_of(text), path)
        yield unknowns.SKIPPED_FILE.entry(path, place, reason="it is too large, or is not text")
    elif kind == "answer":
        yield from _of_answer(path, text, visited)
    elif kind == "shell":
        yield from _of_script(path, lines_of(text), script_kind(path) or "shell", visited)
    elif kind == "other" and not _is_read_by_others(path, text):
        place = extent_of(lines_of(text), path)
        if language := language_of_file(path) or format_of_file(path):
            yield other_language(language, place)
        else:
            what = f"{suffix} files" if (suffix := splitext(path)[1]) else basename(path)
            yield unknowns.SKIPPED_FILE.entry(
                what, place, reason="sayso does not read this kind of file"
            )


def _is_read_by_others(path: str, text: str) -> bool:
    is_javascript = javascript.concerns(path, text) or javascript.is_setting(path)
    return is_javascript or is_foreign_manifest(path)


def _of_answer(file: str | None, text: str, visited: _Visited) -> Iterator[Unchecked]:
    markdown = read_markdown(text)
    for block in markdown.blocks:
        # Indentation alone is too often prose, or a part of bare code.
        if block.fenced or block.info:
            yield from _of_block(file, block, visited)
    for line in markdown.prose:
        for tag in _PRE.finditer(line.text):
            # After an odd number of backticks, the tag is only spoken of.
            if line.text.count("`", 0, tag.start()) % 2 == 0:
                yield unknowns.HTML_BLOCK.entry("code in `<pre>`", line.locate(file, *tag.span()))


def _of_block(file: str | None, block: Block, visited: _Visited) -> Iterator[Unchecked]:
    from sayso.code.languages.python.extract.detection import is_output
    from sayso.input.scripts import kind_of_block

    place, tag = extent_of(block.lines, file), block.tag
    language = language_of_tag(tag) or language_of_file(tag)
    script = kind_of_block(block) or ("shell" if language == "shell" else None)
    named = language or format_of_tag(tag) or format_of_file(tag)
    if script and script != "workflow":
        yield from _of_script(file, block.lines, script, visited)
    elif named and named not in _CHECKED:
        yield other_language(named, place)
    elif visited.has_line(file, block.lines) or tag in _OUTPUT_TAGS or is_output(block):
        return
    elif named:
        yield unknowns.DOES_NOT_PARSE.entry(f"a block that is tagged as {named}", place)
    elif tag in _UNTAGGED:
        yield unknowns.UNKNOWN_LANGUAGE.entry("code that names no language", place)
    else:
        yield other_language(tag.upper() if tag in _DATA_TAGS else clipped(tag, 30), place)


def _of_script(
    file: str | None, lines: list[Line], kind: ScriptKind, visited: _Visited
) -> Iterator[Unchecked]:
    from sayso.code.languages.python.extract.install_commands import program_run_by
    from sayso.input.scripts import commands_of

    if kind != "shell":
        reason = "sayso checks only the packages that it installs"
        place = extent_of(lines, file)
        yield unknowns.OTHER_LANGUAGE.entry(f"the {_SCRIPTS[kind]}", place, reason=reason)
        return
    # In a terminal session, the lines without a prompt are output.
    typed = {line.number for line in lines if _TYPED_AT_A_PROMPT.match(line.text)}
    for command in commands_of(lines, kind):
        words = [word.place for word in command.words]
        if not words or (typed and words[0].number not in typed):
            continue
        if not visited.has_word(file, words):
            yield unknowns.SHELL_COMMAND.entry("shell commands", words[0].locate(file))
        elif (program := program_run_by(command)) and not visited.has_word(file, [program.place]):
            yield unknowns.SHELL_COMMAND.entry("shell commands", program.place.locate(file))
