"""Scores as data. The terminal, the JSON output and the leaderboard all show these."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from sayso.benchmarks.records import BenchmarkRun


class Measure(Struct, frozen=True, omit_defaults=True):
    """A value, None when there was nothing to measure, and its 95% interval if it has one."""

    value: float | None
    low: float | None = None
    high: float | None = None


class Column(Struct, frozen=True):
    key: str
    title: str
    unit: Literal["rate", "number", "ratio", "count"] = "rate"
    """A rate is stored from 0 to 1 and shown as a percentage. A ratio shows two decimals."""
    better: Literal["low", "high"] | None = None


class ScoreRow(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    cells: Mapping[str, Measure]
    """By column key."""
    run: str | None = None
    """The id of the run. None for a row that was worked out from the data alone."""
    weighted: tuple[Measure, ...] = ()
    """The value of the slider's column at each stop."""


class Slider(Struct, frozen=True, kw_only=True):
    """A weight that readers may choose for themselves."""

    title: str
    column: str
    stops: tuple[str, ...]
    """The label of each stop."""
    chosen: int


class ScoreTable(Struct, frozen=True, kw_only=True, omit_defaults=True):
    title: str
    subject: str
    """The heading over the rows' names."""
    columns: tuple[Column, ...]
    rows: tuple[ScoreRow, ...]
    notes: tuple[str, ...] = ()
    ranked_by: str | None = None
    """A column's key. Only ranked tables reach the leaderboard."""
    slider: Slider | None = None


COUNTS = (
    Column("scored", "Scored", "count"),
    Column("unverified", "Unverified", "count"),
    Column("failed", "Failed", "count"),
)


def weight_stops(weight: float) -> list[float]:
    """Return the weights from 0 to 1 that a slider offers, with `weight` among them."""
    return sorted({*(step / 20 for step in range(21)), weight})


def weight_slider(weight: float, first: str, second: str) -> Slider:
    """Return the slider that divides the `weighted` column between two named rates."""
    stops = weight_stops(weight)
    labels = tuple(f"{100 * s:.3g}% {first}, {100 - 100 * s:.3g}% {second}" for s in stops)
    return Slider(title="Weights", column="weighted", stops=labels, chosen=stops.index(weight))


def row_of(
    run: BenchmarkRun[Any],
    cells: Mapping[str, Measure],
    weighted: tuple[Measure, ...] = (),
    unverified: int = 0,
) -> ScoreRow:
    """Return the run's row, with the cells of `COUNTS` filled in."""
    counts = {
        "scored": Measure(len(run.outcomes) - unverified),
        "unverified": Measure(unverified),
        "failed": Measure(len(run.failures)),
    }
    return ScoreRow(
        name=run.candidate.label, run=run.id, cells={**counts, **cells}, weighted=weighted
    )


def ranked_rows(table: ScoreTable) -> list[ScoreRow]:
    """Return the rows, best first if the table is ranked. A row without a value comes last."""
    column = next((each for each in table.columns if each.key == table.ranked_by), None)
    if column is None:
        return list(table.rows)
    return sorted(
        table.rows, key=lambda row: (mostly_unscored(row), rank_key(row.cells[column.key], column))
    )


def mostly_unscored(row: ScoreRow) -> bool:
    """Whether most items are unscored. Such a row gets no rank, as its score may be biased."""
    scored, *others = (row.cells.get(column.key, Measure(0)).value or 0 for column in COUNTS)
    return sum(others) > scored


def rank_key(measure: Measure, column: Column) -> float:
    if measure.value is None:
        return float("inf")
    return -measure.value if column.better == "high" else measure.value


def format_measure(measure: Measure | None, column: Column) -> tuple[str, str]:
    """Format the value and the interval. The interval may be empty."""
    if measure is None or measure.value is None:
        return "–", ""
    scale = 100 if column.unit == "rate" else 1
    form = {"count": ",.0f", "ratio": "z.2f"}.get(column.unit, "z.1f")
    value = format(scale * measure.value, form) + ("%" if column.unit == "rate" else "")
    if measure.low is None or measure.high is None:
        return value, ""
    low, high = (format(scale * end, form) for end in (measure.low, measure.high))
    return value, f"{low} to {high}" if low.startswith("-") else f"{low}–{high}"
