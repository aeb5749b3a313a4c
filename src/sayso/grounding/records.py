"""Reads JSON and CSV as fields, and says each field in words."""

import csv
import io
import json
import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.grounding.spreadsheets import in_plain_terms

Value = str | bool | None

_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|[_\s]+")
_JSON_START = re.compile(r"(?:```(?:json\w?)?\s*|//[^\n]*\n\s*){0,20}[\[{]")
_NOT_JSON = re.compile(r'(?P<string>"(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|```\w*|,(?=\s*+[\]}])')
"""Comments, code fences and trailing commas, which people leave in JSON."""
_HOURS = re.compile(r"(\d{1,2}):(\d{1,2}) ?[-–] ?(\d{1,2}):(\d{1,2})")
_NOT_CSV = re.compile(r"\|.*\||[ $€£]\d{1,3},\d{3}\b")
_WORDS: dict[str, Value] = {"true": True, "yes": True, "false": False, "no": False}
_WORDS |= dict.fromkeys(("", "null", "none", "n/a"))
_NAMING = ("name", "title", "id")
_LONG_TEXT = 120
_ROWS_SEEN = 40


class Field(Struct, frozen=True):
    """One value, under the names that lead to it."""

    path: tuple[str, ...]
    value: Value
    """None when the record leaves it unknown."""

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else ""


class Record(Struct, frozen=True):
    """A row of a table, or the plain values of one JSON object."""

    fields: tuple[Field, ...]
    owner: str = ""
    """The name of the object that it lies in."""


def records_of(text: str) -> list[Record] | None:
    """The records of a JSON, JSON Lines or CSV text; None when it is prose."""
    text = text.lstrip("\ufeff")
    return _json_records(text.strip()) or _table_records(text)


def are_documents(records: list[Record]) -> bool:
    """Whether they only wrap prose, as a retriever's results do."""
    values = [field.value for record in records for field in record.fields]
    sizes = [len(value) for value in values if isinstance(value, str)]
    prose = sum(size for size in sizes if size > _LONG_TEXT)
    return prose > sum(sizes) / 2 and not any(isinstance(value, bool) for value in values)


def sentences_of(record: Record) -> Iterator[str]:
    """The record as prose. Short fields stay together, so that a value keeps its row."""
    parents = record.fields[0].path[:-1]
    heading = " ".join(filter(None, (record.owner, *parents[-2:])))
    short: list[str] = []
    long: list[str] = []
    for field in record.fields:
        is_long = isinstance(field.value, str) and len(field.value) > _LONG_TEXT
        if field.value is not None:
            (long if is_long else short).append(_phrase(field))
    for start in range(0, len(short), 8):
        row = short[:1] * (start > 0 and not heading) + short[start : start + 8]
        yield (f"{heading}: " if heading else "") + "; ".join(row) + "."
    yield from long


def _phrase(field: Field) -> str:
    if isinstance(field.value, bool):
        return f"{field.name}: {'yes' if field.value else 'no'}"
    value = str(field.value)
    if hours := _HOURS.fullmatch(value):
        value = f"{_clock(hours[1], hours[2])} to {_clock(hours[3], hours[4])}"
    return f"{field.name}: {value}" if field.name else value


def _clock(hour: str, minute: str) -> str:
    return f"{int(hour) % 12 or 12}:{int(minute):02} {'am' if int(hour) % 24 < 12 else 'pm'}"


def _json_records(text: str) -> list[Record] | None:
    if not _JSON_START.match(text):
        return None
    text = _NOT_JSON.sub(lambda found: found["string"] or "", text)
    for documents in ([text], text.split("\n")):
        try:
            # Numbers stay as they were written.
            data = [json.loads(d, parse_float=str, parse_int=str) for d in documents if d.strip()]
            return list(_walk(data, (), ""))
        except (ValueError, RecursionError):
            continue
    return None


def _walk(data: object, path: tuple[str, ...], owner: str) -> Iterator[Record]:
    if isinstance(data, list):
        if plain := [str(item) for item in data if not isinstance(item, dict | list | None)]:
            yield Record((Field(path, _whole(", ".join(plain))),), owner)
        for item in data:
            yield from _walk(item, path, owner)
    elif isinstance(data, dict):
        nested = {key: item for key, item in data.items() if isinstance(item, dict | list)}
        fields = [_field((*path, _spaced(key)), data[key]) for key in data if key not in nested]
        if fields:
            yield Record(tuple(fields), owner)
        names = (str(f.value) for name in _NAMING for f in fields if f.name.lower() == name)
        owner = next(names, owner)[:60]
        for key, item in nested.items():
            yield from _walk(item, (*path, _spaced(key)), owner)


def _table_records(text: str) -> list[Record] | None:
    for delimiter in "\t;,|":
        if text.count(delimiter, 0, 20_000) < 2:
            continue
        try:
            reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
            rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
        except csv.Error:
            continue
        if (header := _header_row(rows, text, delimiter)) is None:
            continue
        names = [_spaced(name) for name in rows[header]]
        titles = [" ".join(row).strip() for row in rows[:header] if not row[0].startswith("sep=")]
        return [Record((Field((), title),)) for title in titles] + [
            Record(
                tuple(_field((n,), c) for n, c in zip(names + [""] * len(row), row, strict=False))
            )
            for row in in_plain_terms(names, rows[header + 1 :])
        ]
    return None


def _header_row(rows: list[list[str]], text: str, delimiter: str) -> int | None:
    """Which row names the columns, below any title; None when this is no table."""
    widths = [len(row) for row in rows[:_ROWS_SEEN]]
    width = max(widths, key=lambda seen: (widths.count(seen), seen), default=0)
    for number, row in enumerate(rows[: min(5, len(rows) - 1)]):
        if len(row) == width > 1 and sum(map(bool, row)) >= max(2, width / 2):
            below = widths[number:]
            is_even = below.count(width) >= max(2, 0.7 * len(below))
            are_names = all(len(name) <= 60 and not name.endswith(("!", "。")) for name in row)
            # In prose, a space follows the comma and a full stop ends the line.
            is_prose = f"{row[0]}{delimiter} {row[1]}" in text[:20_000] and (
                row[-1].endswith(".") or len(below) < 3 or max(len(n.split()) for n in row) > 3
            )
            is_markdown = delimiter == "|" and "--" in "".join(rows[number + 1])
            # The commas of "North 52,000 4.1", or of a Markdown row, part no columns.
            is_cut = delimiter == "," and bool(_NOT_CSV.search(",".join(row)))
            is_other = is_prose or is_markdown or is_cut
            return number if is_even and are_names and not is_other else None
    return None


def _field(path: tuple[str, ...], value: object) -> Field:
    if value is None or isinstance(value, bool):
        return Field(path, value)
    text = _whole(str(value)).strip()
    return Field(path, _WORDS.get(text.lower(), text))


def _spaced(name: str) -> str:
    return _HUMP.sub(" ", _whole(name)).strip()


def _whole(text: str) -> str:
    """JSON can spell half of a character, which could not be written into a report."""
    return text if text.isascii() else text.encode(errors="replace").decode()
