"""Makes the copies of a case's code that an external tool is given."""

import re
from collections.abc import Iterator, Set
from posixpath import splitext

from msgspec import Struct

from sayso.code.languages.python.reader import read_python
from sayso.core.errors import InputError
from sayso.input.document import Input
from sayso.input.languages import language_of_tag, suffix_of
from sayso.input.lines import Line

# The words with which a comment switches a tool off, or gives it settings.
_DIRECTIVE = re.compile(
    r"(?i)(?<![\w.])(?:no(?:qa|sec|sem(?:grep)?|lint|sonar|pmd)|(?:es|ox)lint|biome-ignore|lgtm"
    r"|codeql|shellcheck|@ts-(?:ignore|nocheck|expect-error)"
    r"|(?:ruff|flake8|pylint|mypy|pyright|pyre|ty|rubocop)(?=\s*:)|type(?=:\s*ignore))\b"
)
_COMMENT_START = re.compile(r"#|//|/\*|--")


class Copy(Struct, frozen=True, eq=False):
    """A file, or a block of an answer, with the lines that map it back to the user's text."""

    file: str | None
    language: str
    suffix: str
    lines: list[Line]
    may_suppress: bool

    @property
    def text(self) -> str:
        rows = [line.text for line in self.lines]
        return "\n".join([*(rows if self.may_suppress else _without_directives(rows)), ""])


def copies_of(given: Input, languages: Set[str], suppressions: bool) -> Iterator[Copy]:
    if "Python" in languages:
        yield from _python(given, suppressions)
    others = languages - {"Python"}
    for document in given.documents if others else ():
        file, language = document.file, document.language or ""
        if document.kind != "answer" and language in others:
            suffix = splitext(file or "")[1] or suffix_of(document.tag or language)
            yield Copy(file, language, suffix, document.lines, suppressions and bool(file))
        for block in document.blocks:
            if block.fenced and (language := language_of_tag(block.tag) or "") in others:
                yield Copy(file, language, suffix_of(block.tag), block.lines, may_suppress=False)


def _python(given: Input, suppressions: bool) -> Iterator[Copy]:
    """Yield the Python programs. An answer or a notebook becomes one program."""
    try:
        units = read_python(given, None).units
    except InputError:
        return  # The Python check rejects this case, with the reason.
    for program in (each for unit in units for each in unit.programs if not each.is_build_backend):
        lines = [
            Line(text, origin.line, origin.shift, origin.snippet, origin.cell)
            for text, origin in zip(program.lines, program.origins, strict=True)
        ]
        is_own = program.kind != "answer" and program.file is not None
        yield Copy(program.file, "Python", ".py", lines, suppressions and is_own)


def _without_directives(rows: list[str]) -> Iterator[str]:
    """Overwrite each suppression or setting in a comment with as many `x`s."""
    in_block = False
    for row in rows:
        comment = _COMMENT_START.search(row)
        start = 0 if in_block else comment.start() if comment else len(row)
        in_block = row.rfind("/*") > row.rfind("*/") or (in_block and "*/" not in row)
        yield row[:start] + _DIRECTIVE.sub(lambda word: "x" * len(word[0]), row[start:])
