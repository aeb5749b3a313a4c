"""Reads users' tables of documents or questions: JSON Lines, a JSON array, CSV or TSV."""

import csv
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from sayso.core import limits
from sayso.core.errors import InputError
from sayso.core.parsing import parse_json
from sayso.core.text import read_text, split_lines
from sayso.input.tables.delimited import HeaderFinder, read_table

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")


def read_rows(path: Path, columns: Collection[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each row after its location, for error messages. Empty fields are left out.

    The header of a table is the first line that names any of `columns`.
    """
    text = read_text(path, limits.CASE_BYTES)
    is_json = text.lstrip().startswith(("{", "["))
    if not is_json and text.strip() and path.suffix.lower() not in (".csv", ".tsv"):
        raise InputError(f"{path} is neither JSON Lines nor a file named .csv or .tsv")
    for place, row in _json_rows(text, path) if is_json else _csv_rows(text, path, columns):
        if not isinstance(row, dict):
            raise InputError(f"{path}, {place}: expected a JSON object")
        tidy = {name.strip().lower(): value for name, value in row.items()}
        tidy |= {name: value.strip() for name, value in tidy.items() if isinstance(value, str)}
        kept = {name: value for name, value in tidy.items() if value not in (None, "")}
        if kept:
            yield f"{path}, {place}", kept


def _json_rows(text: str, path: Path) -> Iterator[tuple[str, object]]:
    if text.lstrip().startswith("["):
        for number, row in enumerate(parse_json(text, str(path)), 1):
            yield f"item {number}", row
        return
    for number, line in enumerate(split_lines(text), 1):
        if line.strip():
            yield f"line {number}", parse_json(line.lstrip("\ufeff"), f"{path}, line {number}")


def _csv_rows(text: str, path: Path, columns: Collection[str]) -> Iterator[tuple[str, object]]:
    def names_a_column(row: list[str]) -> bool:
        return any(cell.lower() in columns for cell in row)

    # Without the expected names, the first row is the header, and the caller says what it lacks.
    table = read_table(text, _first_row(names_a_column)) or read_table(text, _first_row(any), 1)
    if not table:
        return
    try:
        for line, row in table.rows(strict=True):
            if any(row[len(table.header) :]):
                raise csv.Error(f"line {line}: it has more fields than the heading")
            yield f"line {line}", dict(zip(table.header, row, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, {error}") from error


def _first_row(is_header: Callable[[list[str]], bool]) -> HeaderFinder:
    """A table of one column counts as separated by commas, whatever its cells hold."""
    return lambda rows, delimiter: next(
        (at for at, row in enumerate(rows) if is_header(row) and (row[1:] or delimiter == ",")),
        None,
    )
