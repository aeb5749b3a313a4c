"""What the checks that read plain text need of a program, in either language."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from sayso.core.report import Location

_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:t|tests?|__tests__|__mocks__|specs?|testing|e2e)/|conftest\.py$"
)
_TEST_NAME = re.compile(r"(?:^|/)tests?(?:[_-][^/]*)?\.\w+$|[._-](?:test|spec)s?\.\w+$")
_DEFINES_TESTS = re.compile(r"def test|\b(?:it|test|describe)(?:\.\w+)?\(")


class ProgramText(Protocol):
    @property
    def file(self) -> str | None: ...

    @property
    def lines(self) -> Sequence[str]: ...

    def span(self, line: int, column: int, end_line: int, end_column: int) -> Location:
        """Map a span to the user's text. Lines count from 1, columns from 0."""


def is_test_code(file: str | None, text: str) -> bool:
    """Whether a file holds tests. Its name is not enough, as `test.py` may be a scratch file."""
    if file is None:
        return False
    is_named = _TEST_NAME.search(file) and _DEFINES_TESTS.search(text)
    return bool(is_named or _TEST_FOLDER.search(file))


def located_matches(
    pattern: str, source: ProgramText, text: str, group: int = 0
) -> Iterator[tuple[re.Match[str], Location]]:
    """Yield each match in `text`, the source's joined lines, with its group's first line."""
    line, counted = 1, 0
    for found in re.finditer(pattern, text):
        line += text.count("\n", counted, found.start(group))
        counted = found.start(group)
        column = counted - text.rfind("\n", 0, counted) - 1
        yield found, source.span(line, column, line, column + len(found[group].partition("\n")[0]))
