"""Reads interactions and events back, newest first."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, Table, select

from sayso.core.case import Case
from sayso.core.coverage import Coverage
from sayso.core.report import Decision, Report
from sayso.history import schema
from sayso.history.categories import known_category
from sayso.history.database import HistoryStore
from sayso.history.entry import Origin, time_of
from sayso.history.lookup import require_found, valid_id
from sayso.history.period import Period
from sayso.history.recommendations import Recommended
from sayso.history.reviews import Review, review_of
from sayso.history.status import Status

T = TypeVar("T")


class Interaction(Struct, frozen=True, kw_only=True):
    """One answer that was checked, or was to be. Its id is that of its report."""

    id: str
    created_at: datetime
    origin: Origin
    case_id: str | None
    provider: str
    model: str
    language: str
    task: str
    status: Status
    summary: str
    """The worst finding, why it is unverified or unchecked, or else the start of the prompt."""
    decision: Decision | None
    score: int | None
    findings: int
    hallucinated: bool
    needs_review: bool
    faulty: bool | None
    """According to reviews."""
    coverage: Coverage | None
    """Null without a report, and for one that was stored without its counts."""


class Record(Struct, frozen=True, kw_only=True):
    """An interaction with all that is stored about it."""

    interaction: Interaction
    case: Case | None
    report: Report | None
    verdicts: dict[str, str]
    """By the id of a finding."""
    recommendations: tuple[Recommended, ...]
    reviews: tuple[Review, ...]


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    name: str
    created_at: datetime
    interaction_id: str | None
    data: dict[str, Any]
    delivery: str | None = None
    """`pending`, `delivered` or `failed`, if it is for the webhook."""


class Page(Struct, Generic[T], frozen=True):
    items: list[T]
    next: str | None
    """Give it as `before` to get the next page."""


class Filter(Struct, frozen=True, kw_only=True):
    provider: str | None = None
    model: str | None = None
    language: str | None = None
    task: str | None = None
    status: Status | None = None
    decision: Decision | None = None
    needs_review: bool | None = None
    category: str | None = None
    rule: str | None = None
    days: int | None = None


def list_interactions(
    history: HistoryStore, filters: Filter, before: str | None, limit: int
) -> Page[Interaction]:
    with history.reading() as connection:
        rows, after = _page(connection, schema.interactions, _conditions(filters), before, limit)
    return Page([_interaction_of(row) for row in rows], after)


def list_records(
    history: HistoryStore, filters: Filter, before: str | None, limit: int
) -> Page[Record]:
    with history.reading() as connection:
        rows, after = _page(connection, schema.interactions, _conditions(filters), before, limit)
        return Page(_records(connection, rows), after)


def find_record(history: HistoryStore, interaction: str) -> Record:
    own = schema.interactions.c.id == valid_id(interaction, "interaction")
    with history.reading() as connection:
        row = connection.execute(select(schema.interactions).where(own)).first()
        return _records(connection, [require_found(row, "interaction", interaction)])[0]


def list_events(
    history: HistoryStore, name: str | None, before: str | None, limit: int
) -> Page[Event]:
    conditions = [schema.events.c.name == name.upper()] if name else []
    with history.reading() as connection:
        rows, after = _page(connection, schema.events, conditions, before, limit)
    return Page([event_of(row) for row in rows], after)


def list_reviews(history: HistoryStore, before: str | None, limit: int) -> Page[Review]:
    with history.reading() as connection:
        rows, after = _page(connection, schema.reviews, [], before, limit)
    return Page([review_of(row) for row in rows], after)


def event_of(row: Row[Any]) -> Event:
    return Event(
        id=row.id,
        name=row.name,
        created_at=time_of(row.id),
        interaction_id=row.interaction_id,
        data=msgspec.json.decode(row.data),
        delivery=row.delivery,
    )


def _page(
    connection: Connection,
    table: Table,
    conditions: list[ColumnElement[bool]],
    before: str | None,
    limit: int,
) -> tuple[Sequence[Row[Any]], str | None]:
    query = select(table).where(*conditions).order_by(table.c.id.desc()).limit(limit + 1)
    if before:
        query = query.where(table.c.id < valid_id(before, "page before"))
    rows = connection.execute(query).all()
    return rows[:limit], rows[limit - 1].id if len(rows) > limit else None


def _conditions(filters: Filter) -> list[ColumnElement[bool]]:
    columns, findings = schema.interactions.c, schema.findings.c
    given = {name: v for name, v in msgspec.structs.asdict(filters).items() if v not in (None, "")}
    conditions = [columns[name] == value for name, value in given.items() if name in columns]
    if filters.days:
        conditions.append(columns.id >= Period(days=filters.days).first_id)
    of_finding = [findings.rule == filters.rule] if filters.rule else []
    if filters.category:
        of_finding.append(findings.category == known_category(filters.category))
    if of_finding:
        conditions.append(columns.id.in_(select(findings.interaction_id).where(*of_finding)))
    return conditions


def _interaction_of(row: Row[Any]) -> Interaction:
    fields = dict(row._mapping)
    counts = [fields.pop(name) for name in schema.COVERAGE]
    coverage = None if None in counts else Coverage(*counts)
    return Interaction(created_at=time_of(row.id), coverage=coverage, **fields)


def _records(connection: Connection, rows: Sequence[Row[Any]]) -> list[Record]:
    def children(table: Table) -> dict[str, list[Row[Any]]]:
        grouped: dict[str, list[Row[Any]]] = {row.id: [] for row in rows}
        query = select(table).where(table.c.interaction_id.in_(grouped))
        for child in connection.execute(query):
            grouped[child.interaction_id].append(child)
        return grouped

    def decoded(bodies: list[Row[Any]], kind: type[T]) -> T | None:
        return msgspec.json.decode(bodies[0].body, type=kind) if bodies else None

    cases, reports, findings, advice, reviews = map(
        children,
        (schema.cases, schema.reports, schema.findings, schema.recommendations, schema.reviews),
    )
    return [
        Record(
            interaction=_interaction_of(row),
            case=decoded(cases[row.id], Case),
            report=decoded(reports[row.id], Report),
            verdicts={each.id: each.verdict for each in findings[row.id] if each.verdict},
            recommendations=tuple(
                Recommended(id=r.id, priority=r.priority, title=r.title, status=r.status)
                for r in sorted(advice[row.id], key=lambda each: each.title)
            ),
            reviews=tuple(sorted(map(review_of, reviews[row.id]), key=lambda each: each.id)),
        )
        for row in rows
    ]
