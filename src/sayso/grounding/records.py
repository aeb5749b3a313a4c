"""Reads JSON and CSV sources as records, and turns each record into sentences."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, repeat
from typing import TypeVar

from msgspec import Struct

from sayso.core.compressed_list import CompressedList
from sayso.core.text import encodable
from sayso.grounding.json_values import Documents, LargeArray, LargeObject
from sayso.grounding.spreadsheets import normalize_rows
from sayso.input.tables.delimited import Table, read_table
from sayso.input.tables.header import MAX_TITLE_ROWS, guess_header

T = TypeVar("T")
Value = str | bool | None

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|[_\s]+")
_JSON_START = re.compile(r"\s*+(?:```(?:json\w?)?\s*+|//[^\n]*\n\s*+){0,20}[\[{]")
_HOURS = re.compile(r"(\d{1,2}):(\d{1,2}) ?[-–] ?(\d{1,2}):(\d{1,2})")
_WORDS: dict[str, Value] = {"true": True, "yes": True, "false": False, "no": False}
_WORDS |= dict.fromkeys(("", "null", "none", "n/a"))
_NAME_KEYS = ("name", "title", "id")
_LONG_TEXT = 120
_MAX_VALUES = 2000
"""In one record. An object or a list with more is read as several."""
_DEEPEST_PATH = 8
_LONGEST_STEP = 400
"""Every field below a key repeats it."""
_LISTS = (list, LargeArray, Documents)
_OBJECTS = (dict, LargeObject)
_NESTED = (*_LISTS, *_OBJECTS)


class Field(Struct, frozen=True, array_like=True, gc=False):
    """One value, under the names that lead to it."""

    path: tuple[str, ...]
    value: Value
    """None when the record leaves it unknown."""

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else ""


class SourceRecord(Struct, frozen=True, array_like=True, gc=False):
    """A row of a table, or the plain values of one JSON object."""

    fields: tuple[Field, ...]
    owner: str = ""
    """The name of the object that it lies in."""
    is_keyed: bool = False
    """It is the value of a key, which may name it as a cell names a row."""


def records_of(text: str) -> CompressedList[SourceRecord] | None:
    """The records of a JSON, JSON Lines or CSV text; None when it is prose."""
    text = text.lstrip("\ufeff")
    return _json_records(text) or _table_records(text)


def are_documents(records: Iterable[SourceRecord]) -> bool:
    """Whether they only wrap prose, as a retriever's results do."""
    prose = total = 0
    for value in (field.value for record in records for field in record.fields):
        if isinstance(value, bool):
            return False
        size = len(value or "")
        total += size
        prose += size * (size > _LONG_TEXT)
    return prose > total / 2


def sentences_of(record: SourceRecord) -> Iterator[str]:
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


def _json_records(text: str) -> CompressedList[SourceRecord] | None:
    if not _JSON_START.match(text):
        return None
    try:
        return CompressedList(SourceRecord, _walk(Documents(text), (), ""))
    except (ValueError, RecursionError):
        return None


def _walk(
    data: object, path: tuple[str, ...], owner: str, is_keyed: bool = False
) -> Iterator[SourceRecord]:
    if isinstance(data, _LISTS):
        plain = (str(item) for item in data if item is not None and not isinstance(item, _NESTED))
        for some in _batches(plain):
            yield SourceRecord((Field(path, encodable(", ".join(some))),), owner)
        for item in data:
            yield from _walk(item, path, owner)
    elif isinstance(data, _OBJECTS):
        leaves = ((key, item) for key, item in data.items() if not isinstance(item, _NESTED))
        own = (_field((*path, _spaced(key)), item) for key, item in leaves)
        name = None
        for fields in _batches(own):
            yield SourceRecord(fields, owner, is_keyed)
            names = (str(f.value) for key in _NAME_KEYS for f in fields if f.name.lower() == key)
            name = name or next(names, None)
        for key, item in data.items():
            if isinstance(item, _NESTED):
                below = (*path[1 - _DEEPEST_PATH :], _spaced(key)[:_LONGEST_STEP])
                yield from _walk(item, below, (name or owner)[:60], is_keyed=True)


def _batches(items: Iterator[T]) -> Iterator[tuple[T, ...]]:
    while batch := tuple(islice(items, _MAX_VALUES)):
        yield batch


def _table_records(text: str) -> CompressedList[SourceRecord] | None:
    table = read_table(text, partial(guess_header, text), within=MAX_TITLE_ROWS + 1)
    try:
        return CompressedList(SourceRecord, _records_in(table)) if table else None
    except csv.Error:
        return None


def _records_in(table: Table) -> Iterator[SourceRecord]:
    for row in table.titles:
        if not row[0].startswith("sep="):  # Excel's note of the delimiter.
            yield SourceRecord((Field((), " ".join(row).strip()),))
    names = [_spaced(name) for name in table.header]
    paths = [(name,) for name in names]
    for row in normalize_rows(names, (row for _, row in table.rows())):
        yield from map(SourceRecord, _batches(map(_field, chain(paths, repeat(("",))), row)))


def _field(path: tuple[str, ...], value: object) -> Field:
    if value is None or isinstance(value, bool):
        return Field(path, value)
    text = encodable(str(value)).strip()
    return Field(path, _WORDS.get(text.lower(), text))


def _spaced(name: str) -> str:
    return _WORD_BREAK.sub(" ", encodable(name)).strip()
