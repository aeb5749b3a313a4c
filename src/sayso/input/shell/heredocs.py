"""Separates here-documents from the shell commands around them."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from sayso.input.lines import Line

_OPENING = re.compile(r"""(?<!<)<<-?[ \t]*+(["'\\]?)([A-Za-z_]\w*+)(?![-\w]*+>)""")
# One that stands inside a quoted string or `$(...)` may end together with that.
_ENDING = re.compile(r"""\s*+(\w++)(["')]*+)\s*+""")
_FEEDS_A_SHELL = re.compile(r"^\s*+<<\S++\s*+$|(?<![\w.])(?:ba|da|z)?sh\b(?![\w.])")


class HereDocument(Struct, frozen=True):
    lines: Sequence[Line]
    expands: bool
    """Its delimiter is not quoted, so the shell replaces `$name` in it."""


def split_heredocs(lines: Sequence[Line]) -> tuple[list[Line], dict[int, HereDocument]]:
    """Return the lines of commands, and each here-document by the row there that opens it.

    One that is fed to a shell stays among the commands.
    """
    ends = _possible_ends(lines)
    kept: list[Line] = []
    found: dict[int, HereDocument] = {}
    delimiters = set()
    at = 0
    while at < len(lines):
        line = lines[at]
        kept.append(
            line.slice(len(line.text.rstrip().rstrip("\"')"))) if at in delimiters else line
        )
        if (opening := _OPENING.search(line.text)) and (end := _end(opening, ends, at, len(lines))):
            delimiters.add(end)
            if not _FEEDS_A_SHELL.search(line.text):
                found[len(kept) - 1] = HereDocument(lines[at + 1 : end], not opening[1])
                at = end - 1
        at += 1
    return kept, found


def heredoc_rows(lines: Sequence[Line]) -> dict[int, int]:
    """Map each row that opens a here-document to the row of its closing delimiter."""
    ends = _possible_ends(lines)
    openings = ((at, _OPENING.search(line.text)) for at, line in enumerate(lines))
    return {at: end for at, it in openings if it and (end := _end(it, ends, at, len(lines)))}


def _possible_ends(lines: Sequence[Line]) -> dict[str, list[int]]:
    """The rows of each word that stands alone on a line."""
    rows: dict[str, list[int]] = {}
    for row, line in enumerate(lines):
        if ending := _ENDING.fullmatch(line.text):
            rows.setdefault(ending[1], []).append(row)
    return rows


def _end(opening: re.Match[str], ends: dict[str, list[int]], at: int, count: int) -> int | None:
    rows = ends.get(opening[2], [])
    if (following := bisect_right(rows, at)) < len(rows):
        return rows[following]
    # Without its delimiter it runs to the end, unless it may be a shift such as `a << b`.
    return count if opening[1] else None
