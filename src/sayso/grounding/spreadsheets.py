"""Handles spreadsheet conventions: a row of units, and dates as serial numbers."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice

from sayso.grounding.units import UNITS

_NUMBER = re.compile(r"[-+−]?\d[\d., ]*")
_SERIAL = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
"""Days from 1927 to 2091, and perhaps a time of day."""
_LONGEST_UNIT = 60
_EPOCH = date(1899, 12, 30)
_DATE_HEADING = re.compile(
    r"(?i)\b(?:date|dated|datum|fecha|day|month|when|due|deadline|start|end|born|dob|timestamp"
    r"|created|updated|on|at)\b"
)


def normalize_rows(names: list[str], rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """Yield the rows below a header, with units joined to numbers and serial dates written out."""
    first = list(islice(rows, 2))
    units = _units_in(*first) if len(first) == 2 else {}
    dated = {at for at, name in enumerate(names) if _DATE_HEADING.search(name)}
    for row in chain(first[1:] if units else first, rows):
        cells = (_measure(cell, units.get(at)) for at, cell in enumerate(row))
        yield [_day(cell) if at in dated else cell for at, cell in enumerate(cells)]


def _units_in(row: list[str], below: list[str]) -> dict[int, str]:
    """Each column's unit, when the row holds nothing but words that stand above numbers."""
    given = {at: unit for at, cell in enumerate(row) if (unit := cell.strip("()[] -–"))}
    are_words = not any(map(_NUMBER.match, given.values()))
    over_text = {at for at in given if not _NUMBER.fullmatch("".join(below[at : at + 1]) or "0")}
    if given.get(0, "").lower() in ("unit", "units"):
        over_text.discard(0)
    is_known = any(unit.lower() in UNITS for unit in given.values())
    return given if are_words and is_known and not over_text else {}


def _measure(cell: str, unit: str | None) -> str:
    if not unit or not _NUMBER.fullmatch(cell):
        return cell
    return unit + cell if unit in "$€£¥₹" else f"{cell} {unit[:_LONGEST_UNIT]}"


def _day(cell: str) -> str:
    """Add the date to a serial number. The number stays, since only the heading suggests a date."""
    serial = _SERIAL.fullmatch(cell)
    return f"{_EPOCH + timedelta(int(serial[1]))} ({cell})" if serial else cell
