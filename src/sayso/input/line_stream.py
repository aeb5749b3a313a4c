"""The lines of a source, one at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from sayso.core.text import LINE_END


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines of a text without their ends, and without copying it whole."""
    start = 0
    for end in LINE_END.finditer(text):
        yield text[start : end.start()]
        start = end.end()
    yield text[start:]


def with_next(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each line and the one below it, which is empty for the last."""
    return pairwise(chain(lines, [""]))
