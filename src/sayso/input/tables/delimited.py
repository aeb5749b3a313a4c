"""Reads CSV, TSV and the like a row at a time, and finds the row that names the columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from sayso.input.line_stream import lines_of

ROWS_SEEN = 40
"""How many rows tell whether a text is a table."""

_NOT_CSV = re.compile(r"\|.*\||[ $€£]\d{1,3},\d{3}\b")
_VALUE = re.compile(r"\W{0,3}\d[\d.,/:-]*+ ?\S{0,3}|yes|no|true|false", re.IGNORECASE)
_RULE = re.compile(r"[:+=]*+-[:+=-]*+")
_MOST = 0.7


def rows_of(text: str, delimiter: str) -> Iterator[list[str]]:
    """The rows that hold something. Raises csv.Error."""
    reader = csv.reader((line + "\n" for line in lines_of(text)), delimiter=delimiter)
    return ([cell.strip() for cell in row] for row in reader if "".join(row).strip())


def header_row(rows: Sequence[list[str]], text: str, delimiter: str) -> int | None:
    """Which of the first rows names the columns, below any title; None when this is no table."""
    widths = [len(row) for row in rows]
    width = max(widths, key=lambda seen: (widths.count(seen), seen), default=0)
    for number, row in enumerate(rows[: min(5, len(rows) - 1)]):
        below = rows[number + 1 :]
        if delimiter == "|" and _RULE.fullmatch("".join(below[0])):
            return None  # It is a Markdown table.
        is_usual = len(row) == width > 1 and sum(map(bool, row)) >= max(2, width / 2)
        is_even = is_usual and widths[number:].count(width) >= max(2, _MOST * (len(below) + 1))
        is_header = is_even or _heads_uneven_rows(row, below)
        if is_header and not _is_other_text(row, below, text, delimiter):
            return number
        if is_usual:
            return None
    return None


def _heads_uneven_rows(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether it names the cells of rows that leave off, or add, empty cells at their end."""
    names = row[: _filled_width(row)]
    if len(names) < 2 or len(below) < 2 or not all(names[1:]):
        return False
    widths = [_filled_width(each) for each in below]
    if sum(width <= len(names) for width in widths) < _MOST * len(below):
        return False
    # Prose has uneven rows too, but no column of figures or of yes and no.
    values = [[at for at, cell in enumerate(each) if _VALUE.fullmatch(cell)] for each in below]
    if max(Counter(chain(*values)).values(), default=0) < max(2, len(below) / 2):
        return False
    # Above such a column, a full row of words is the header, and what stands over it is a title.
    return bool(values[0]) or widths[0] < max(widths[1:])


def _filled_width(row: list[str]) -> int:
    return max((at for at, cell in enumerate(row, start=1) if cell), default=0)


def _is_other_text(row: list[str], below: Sequence[list[str]], text: str, delimiter: str) -> bool:
    are_names = all(len(name) <= 60 and not name.endswith(("!", "。")) for name in row)
    # In prose, a space follows the comma and a full stop ends the line.
    is_prose = f"{row[0]}{delimiter} {row[1]}" in text[:20_000] and (
        row[-1].endswith(".") or len(below) < 2 or max(len(name.split()) for name in row) > 3
    )
    # The commas of "North 52,000 4.1", or of a Markdown row, part no columns.
    is_cut = delimiter == "," and bool(_NOT_CSV.search(",".join(row)))
    return not are_names or is_prose or is_cut
