"""JSON, JSON Lines and CSV. Those that hold anything but references are left to other checks."""

import csv
import json
import re
from collections.abc import Iterator
from typing import Any

from sayso.citations.formats.entry import Entry
from sayso.citations.formats.fields import describes_a_work, field_name, record_from
from sayso.core.errors import InputError
from sayso.core.parsing import json_fault
from sayso.input.line_stream import lines_of

_HEADER_WITHIN = 20
"""Rows. People put a title or a note above the header."""
_KEY = re.compile(r'"([^"\n]{1,100})"\s*+:')
_NAMES_AN_ID = re.compile(r'"(?:doi|pmid|pmcid|arxiv|container-title)"\s*:', re.IGNORECASE)


def read_json(text: str, name: str) -> list[Entry]:
    if not describes_a_work({field_name(key[1]) for key in _KEY.finditer(text)}):
        return []  # Parsed, a large table of other things would take 25 times its size.
    text = re.sub(r"\A\ufeff?(?:\s*(?://|#).*)*", "", text)
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        try:
            parsed = [json.loads(line) for line in text.split("\n") if line.strip()]
        except (ValueError, RecursionError):
            if _NAMES_AN_ID.search(text):
                raise InputError(f"{name} is not valid JSON: {json_fault(text, error)}") from error
            return []
    return [Entry(record_from(each, name)) for each in _works(parsed)]


def read_csv(text: str, name: str) -> list[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for delimiter in ",;\t|":
        lines = (line + "\n" for line in lines_of(text.lstrip("\ufeff")))
        rows = csv.reader(lines, delimiter=delimiter)
        try:
            header = next(
                (
                    row
                    for _, row in zip(range(_HEADER_WITHIN), rows, strict=False)
                    if _is_header(row)
                ),
                None,
            )
            if header:
                filled = (row for row in rows if "".join(row).strip() and row != header)
                records = (record_from(dict(zip(header, r, strict=False)), name) for r in filled)
                return [Entry(each) for each in records if each.ids or each.titles]
        except csv.Error as error:
            raise InputError(f"{name} is not valid CSV: {error}") from error
    return []


def _is_header(row: list[str]) -> bool:
    is_named = len(row) > 1 and all(len(cell) < 60 for cell in row)
    return is_named and describes_a_work(set(map(field_name, row)))


def _works(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """The references in a document, which may keep them in one list or under several headings."""
    if depth > 4:
        return
    if isinstance(value, list):
        objects = [each for each in value if isinstance(each, dict)]
        if any(map(_is_work, objects)):
            yield from objects  # All of them, since an answer may cite them by position.
        else:
            yield from (work for each in objects for work in _works(each, depth + 1))
    elif isinstance(value, dict) and _is_work(value):
        yield value
    elif isinstance(value, dict):
        for heading, inner in value.items():
            # A list under "guidelines" says what kind its members are.
            yield from ({"genre": heading} | work for work in _works(inner, depth + 1))


def _is_work(value: dict[str, Any]) -> bool:
    return describes_a_work(set(map(field_name, value)))
