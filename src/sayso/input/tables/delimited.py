"""The one reader of CSV, TSV and the like. Each caller says which row is its header."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from sayso.core import limits
from sayso.input.line_stream import lines_of

HeaderFinder = Callable[[Sequence[list[str]], str], int | None]
"""Given the first rows and their delimiter, returns the index of the header, or None."""

MAX_HEADER_ROW = 20
"""People put a title or notes above the header."""

_DELIMITERS = "\t;,|"
"""In the order in which they are tried."""
_SAMPLE_ROWS = 40
_SAMPLE_CHARACTERS = 200_000
_MAX_SNIFFED = 500
"""Characters of a line. The sniffer takes quadratic time."""


class Table(NamedTuple):
    """A delimited text whose header has been found. Cells are stripped, and blank rows left out."""

    text: str
    delimiter: str
    titles: list[list[str]]
    """The rows above the header."""
    header: list[str]

    def rows(self, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Yield each row below the header, after the number of its last line.

        Raises csv.Error, with the line. `strict` makes bad quoting an error too.
        """
        return islice(_rows(self.text, self.delimiter, strict), len(self.titles) + 1, None)


def read_table(text: str, find_header: HeaderFinder, within: int = MAX_HEADER_ROW) -> Table | None:
    """Return the table whose header is among the first `within` rows, or None."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    text = text.lstrip("\ufeff")
    sample = text[:_SAMPLE_CHARACTERS]
    # Line by line: given a title or rows of uneven length, the sniffer finds no delimiter at all.
    lines = islice(filter(str.strip, lines_of(sample)), within)
    for delimiter in sorted(set(map(_sniff, lines)), key=_DELIMITERS.index):
        rows = [row for _, row in islice(_rows(sample, delimiter), _SAMPLE_ROWS)]
        if rows and (at := find_header(rows, delimiter)) is not None and at < within:
            return Table(text, delimiter, rows[:at], rows[at])
    return None


def _sniff(line: str) -> str:
    """Return the delimiter of a line. A comma is the default, so most prose needs no sniffing."""
    line = line[:_MAX_SNIFFED]
    if any(each in line for each in _DELIMITERS if each != ","):
        sniffer = csv.Sniffer()
        sniffer.preferred = list("\t;|,")  # Cells hold commas most often.
        with suppress(csv.Error):
            return sniffer.sniff(line, _DELIMITERS).delimiter
    return ","


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    lines = (line + "\n" for line in lines_of(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            if "".join(row).strip():
                yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        raise csv.Error(f"line {reader.line_num}: {error}") from error
