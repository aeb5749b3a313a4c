"""JSON, JSON Lines and CSV. Those that hold anything but references are left to other checks."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sayso.citations.formats.fields import describes_a_work, field_name, record_from
from sayso.citations.record import BibliographyEntry
from sayso.core.errors import InputError
from sayso.core.parsing import describe_json_error
from sayso.input.tables.delimited import read_table

_KEY = re.compile(r'"([^"\n]{1,100})"\s*+:')
_NAMES_AN_ID = re.compile(r'"(?:doi|pmid|pmcid|arxiv|container-title)"\s*:', re.IGNORECASE)


def read_json(text: str, name: str) -> list[BibliographyEntry]:
    if not _is_work(key[1] for key in _KEY.finditer(text)):
        return []  # Parsed, a large table of other things would take 25 times its size.
    text = re.sub(r"\A\ufeff?(?:\s*(?://|#).*)*", "", text)
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        try:
            parsed = [json.loads(line) for line in text.split("\n") if line.strip()]
        except (ValueError, RecursionError):
            if _NAMES_AN_ID.search(text):
                cause = describe_json_error(text, error)
                raise InputError(f"{name} is not valid JSON: {cause}") from error
            return []
    return [BibliographyEntry(record_from(each, name)) for each in _works(parsed)]


def read_csv(text: str, name: str) -> list[BibliographyEntry]:
    if not (table := read_table(text, _find_header)):
        return []
    # Files that were joined repeat their header.
    rows = (row for _, row in table.rows() if row != table.header)
    records = (record_from(dict(zip(table.header, row, strict=False)), name) for row in rows)
    try:
        return [BibliographyEntry(each) for each in records if each.ids or each.titles]
    except csv.Error as error:
        raise InputError(f"{name} is not valid CSV: {error}") from error


def _find_header(rows: Sequence[list[str]], _delimiter: str) -> int | None:
    named = ((at, row) for at, row in enumerate(rows) if len(row) > 1 and max(map(len, row)) < 60)
    return next((at for at, row in named if _is_work(row)), None)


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


def _is_work(names: Iterable[str]) -> bool:
    return describes_a_work(set(map(field_name, names)))
