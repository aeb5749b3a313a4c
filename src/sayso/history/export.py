"""The whole history, as lines of JSON or as rows for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from sayso.core.control_characters import escaped_json, without_controls
from sayso.history.categories import category_of
from sayso.history.database import HistoryStore
from sayso.history.queries import Filter, Interaction, Record, list_records
from sayso.history.schema import COVERAGE

ExportFormat = Literal["jsonl", "csv"]

_PAGE_SIZE = 200
_INTERACTION_COLUMNS = tuple(name for name in Interaction.__struct_fields__ if name != "coverage")
_FINDING_COLUMNS = ("rule", "category", "severity", "message", "file", "line", "verdict")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def export(history: HistoryStore, filters: Filter, format_: ExportFormat) -> Iterator[bytes]:
    """Yield the export in chunks, newest first."""
    page = list_records(history, filters, None, _PAGE_SIZE)
    if format_ == "csv":
        # Without a byte-order mark, Excel assumes the system's encoding.
        yield "\ufeff".encode() + _as_csv([(*_INTERACTION_COLUMNS, *_FINDING_COLUMNS, *COVERAGE)])
    while True:
        if format_ == "csv":
            yield _as_csv(row for record in page.items for row in _rows(record))
        else:
            lines = [{"schema": 1, **msgspec.structs.asdict(record)} for record in page.items]
            yield escaped_json(msgspec.json.Encoder().encode_lines(lines))
        if not page.next:
            return
        page = list_records(history, filters, page.next, _PAGE_SIZE)


def _rows(record: Record) -> Iterator[tuple[object, ...]]:
    """Yield a row for each finding, or a single row if there is none."""
    fields = msgspec.to_builtins(record.interaction)
    own = [fields[name] for name in _INTERACTION_COLUMNS]
    counts = [(fields["coverage"] or {}).get(name) for name in COVERAGE]
    findings = record.report.findings if record.report else ()
    for each in findings:
        place, verdict = each.location, record.verdicts.get(each.id)
        found = (each.rule, category_of(each), each.severity, each.message)
        yield (*own, *found, place.file, place.line, verdict, *counts)
    if not findings:
        yield (*own, *(None for _ in _FINDING_COLUMNS), *counts)


def _as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    buffer = io.StringIO()
    # All text is quoted, for spreadsheets that also split cells at a semicolon.
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return buffer.getvalue().encode()


def _cell(value: object) -> object:
    """Escape text that a spreadsheet would run as a formula, and remove control characters."""
    if not isinstance(value, str):
        return value
    text = without_controls(value)
    return f"'{text}" if value.lstrip().startswith(_FORMULA_STARTS) else text
