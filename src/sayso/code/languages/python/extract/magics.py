"""IPython's additions to Python, and the prompts of an interactive session."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import splitext

from sayso.code.unknowns import OTHER_LANGUAGE, SHELL_COMMAND, other_language
from sayso.input.file_kinds import is_requirements_list
from sayso.input.languages import language_of_file, language_of_tag
from sayso.input.lines import Line, dedented, extent_of, text_of
from sayso.input.shell.reader import commands
from ..manifests.requirements_file import read_requirements
from ..parse.literals import masked
from ..parse.programs import syntax_error
from .install_commands import read_installs
from .model import Extract

_UNKNOWN = 'globals()[""]'
_WRAPPING = {"time", "timeit", "prun", "capture", "debug", "memit", "python", "python3", "pypy"}
_DISPLAYED = {"html", "markdown", "latex", "svg"}
_SHELL_MAGICS = ("!", "system", "sx")
_DEFINING = {"run", "pylab", "load", "store"}
_MAGIC = re.compile(r"\s*+(?:(\w[\w, ]*+)=\s*+)?(?:![^=]|%%?(\w+))")
_HELP = re.compile(r"\s*+(?:\?\??[\w.*]+|[\w.*]++\?\??)\s*")
_BARE_COMMAND = re.compile(
    r"\s*+(?:\$ |(?:pip3?|conda|uv|poetry|cd|ls|cat|mkdir|python3?) +(?![=(\[]|[-+*/|]= )[\w./~-])"
)
_OPTIONS = re.compile(r"\s*+(?:-[nrpslTD] ?\S+\s+|-\w\s+)*+")
_PROMPT = re.compile(r"\s*+(?:>>>|In \[[\d ]*\]:)(?: |$)")
_MORE = re.compile(r"\s*+\.{3,}+:?(?: |$)")


def binding(names: Iterable[str], place: Line) -> Line:
    """A line that defines the names, and says nothing of their values."""
    return place.with_text(" = ".join([*names, _UNKNOWN]))


def without_prompts(lines: Sequence[Line]) -> list[Line] | None:
    """The code in an interactive session, without its output. None if it is no session."""
    mask = masked(text_of(lines)).split("\n")
    first = next((at for at, text in enumerate(mask) if _PROMPT.match(text)), None)
    if first is None:
        return None
    code = [] if syntax_error(lines[:first]) else list(lines[:first])
    typing = False
    for line in lines[first:]:
        if prompt := _PROMPT.match(line.text) or (_MORE.match(line.text) if typing else None):
            code.append(line.slice(prompt.end()))
        elif typing and line.indent and code[-1].text.rstrip().endswith((":", ",", "(", "[", "{")):
            code.append(line)  # The continuation prompt is often left out.
            continue
        typing = bool(prompt)
    return code


def without_magics(lines: Sequence[Line], extract: Extract) -> list[Line]:
    """The lines as plain Python. What the magics install or write goes into the document."""
    start = next((at for at, line in enumerate(lines) if line.text.strip()[:1] not in "#"), 0)
    if lines and lines[start].text.startswith("%%"):
        lines = _cell_body(lines[start].text[2:].split() or [""], lines[start + 1 :], extract)
    plain: list[Line] = []
    depth, joined = 0, False
    rows = zip(lines, masked(text_of(lines)).split("\n"), strict=False)
    for line, mask in rows:
        is_magic = _MAGIC.match(mask) or _HELP.fullmatch(mask) or _BARE_COMMAND.match(mask)
        if depth > 0 or joined or not is_magic or _is_python(line):
            depth += sum(map(mask.count, "([{")) - sum(map(mask.count, ")]}"))
            joined = mask.endswith("\\")
            plain.append(line)
            continue
        whole = [line]
        while whole[-1].text.endswith("\\") and (row := next(rows, None)):
            whole.append(row[0])
        plain += _line_magic(whole, extract)
    return plain


def _is_python(line: Line) -> bool:
    return syntax_error([line.slice(len(line.indent))]) is None


def _line_magic(whole: list[Line], extract: Extract) -> Iterator[Line]:
    line = whole[0]
    magic = _MAGIC.match(line.text)
    targets, name = magic.groups() if magic else (None, None)
    extract.hidden_names |= name in _DEFINING
    if magic and name in _WRAPPING and (options := _OPTIONS.match(line.text, magic.end())):
        statement = line.slice(options.end())
        if statement.text.strip() and _is_python(statement):
            yield statement.with_text(line.indent + statement.text, -len(line.indent))
    elif name in (None, *_SHELL_MAGICS) and not _HELP.fullmatch(line.text):
        _read_shell(whole, extract)
    else:
        read_installs(commands(whole), extract)
    names = targets.replace(",", " ").split() if targets else []
    yield line.with_text(line.indent + (binding(names, line).text if names else "pass"))


def _cell_body(words: list[str], body: Sequence[Line], extract: Extract) -> Sequence[Line]:
    name = words[-1] if words[0] == "script" else words[0]
    if name in _WRAPPING:
        # These may name a variable for the output, or run set-up code.
        extract.hidden_names |= len(words) > 1 and name in ("capture", "timeit")
        return dedented(body)
    if name in ("writefile", "file"):
        path = words[-1]
        if language_of_file(path) == "Python":
            extract.own_modules.update(splitext(path)[0].split("/"))
            return body
        if is_requirements_list(path):
            extract.requirements += read_requirements(body, extract.file).requirements
    elif (language := language_of_tag(name)) == "shell" or name in _SHELL_MAGICS:
        _read_shell(body, extract)
    elif name not in _DISPLAYED:
        extract.hidden_names = True
        for place in [extent_of(body, extract.file)] if body else ():
            reason = "sayso does not know that magic"
            unknown = OTHER_LANGUAGE.entry(f"%%{name} cells", place, reason=reason)
            extract.unchecked.append(other_language(language, place) if language else unknown)
    return []


def _read_shell(lines: Sequence[Line], extract: Extract) -> None:
    """Take what the lines install. Commands that install nothing are unknown."""
    for command in commands(lines):
        own = Extract(file=extract.file, index=extract.index)
        read_installs([command], own)
        extract.index = own.index
        extract.requirements += own.requirements
        extract.unchecked += own.unchecked
        if not (own.requirements or own.unchecked):
            unread = [word.place.locate(extract.file) for word in command.words[:1]]
        else:
            ends = [(each.location.line, each.location.end_column) for each in own.requirements]
            last = max(ends, default=(0, 0))
            unread = [at for at in own.launched if last <= (at.line, at.column)]
        extract.unchecked += [SHELL_COMMAND.entry("shell commands", place) for place in unread]
