"""Finds the header of a table whose column names are not known, and tells a table from prose."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

MAX_TITLE_ROWS = 4

_NOT_CSV = re.compile(r"\|.*\||[ $€£]\d{1,3},\d{3}\b")
_VALUE = re.compile(r"\W{0,3}\d[\d.,/:-]*+ ?\S{0,3}|yes|no|true|false", re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"[:+=]*+-[:+=-]*+")
_MIN_SHARE = 0.7


def guess_header(text: str, rows: Sequence[list[str]], delimiter: str) -> int | None:
    """Return the index of the row that names the columns, or None if `text` is no table."""
    widths = [len(row) for row in rows]
    width = max(widths, key=lambda seen: (widths.count(seen), seen), default=0)
    for number, row in enumerate(rows[: min(MAX_TITLE_ROWS + 1, len(rows) - 1)]):
        below = rows[number + 1 :]
        if delimiter == "|" and _MARKDOWN_RULE.fullmatch("".join(below[0])):
            return None  # It is a Markdown table.
        is_full = len(row) == width > 1 and sum(map(bool, row)) >= max(2, width / 2)
        is_even = is_full and widths[number:].count(width) >= max(2, _MIN_SHARE * (len(below) + 1))
        is_header = is_even or _is_header_of_ragged_rows(row, below)
        if is_header and not _is_not_a_table(row, below, text, delimiter):
            return number
        if is_full:
            return None
    return None


def _is_header_of_ragged_rows(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether `row` is the header of rows that omit, or add, empty cells at their end."""
    names = row[: _filled_width(row)]
    if len(names) < 2 or len(below) < 2 or not all(names[1:]):
        return False
    widths = [_filled_width(each) for each in below]
    if sum(width <= len(names) for width in widths) < _MIN_SHARE * len(below):
        return False
    # Prose has uneven rows too, but no column of figures or of yes and no.
    values = [[at for at, cell in enumerate(each) if _VALUE.fullmatch(cell)] for each in below]
    if max(Counter(chain(*values)).values(), default=0) < max(2, len(below) / 2):
        return False
    # Above such a column, a full row of words is the header, and what stands over it is a title.
    return bool(values[0]) or widths[0] < max(widths[1:])


def _filled_width(row: list[str]) -> int:
    return max((at for at, cell in enumerate(row, start=1) if cell), default=0)


def _is_not_a_table(row: list[str], below: Sequence[list[str]], text: str, delimiter: str) -> bool:
    are_names = all(len(name) <= 60 and not name.endswith(("!", "。")) for name in row)
    # In prose, a space follows the comma and a full stop ends the line.
    is_prose = f"{row[0]}{delimiter} {row[1]}" in text[:20_000] and (
        row[-1].endswith(".") or len(below) < 2 or max(len(name.split()) for name in row) > 3
    )
    # The commas of "North 52,000 4.1", or of a Markdown row, are no delimiters.
    is_not_csv = delimiter == "," and bool(_NOT_CSV.search(",".join(row)))
    return not are_names or is_prose or is_not_csv
