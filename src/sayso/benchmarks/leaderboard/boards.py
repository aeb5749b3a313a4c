"""Turns saved runs into rankings.

Each value that the slider changes is a list with an entry for each stop, so the page's script only
swaps precomputed values.
"""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.benchmarks.interface import AnyBenchmark
from sayso.benchmarks.leaderboard.trend import Point, Trend, axis_limit, trend_of
from sayso.benchmarks.records import AnyRun, Dataset
from sayso.benchmarks.results import comparable, latest
from sayso.benchmarks.tables import (
    Column,
    Measure,
    ScoreRow,
    ScoreTable,
    format_measure,
    mostly_unscored,
    rank_key,
)


class BoardRow(Struct, frozen=True, kw_only=True):
    name: str
    day: str | None
    """None for a row that came with the data."""
    ranks: list[str]
    places: list[int]
    values: list[str]
    intervals: list[str]
    bars: list[str]
    changes: list[str]
    classes: list[str]
    others: list[tuple[Column, str, str]]


class Board(Struct, frozen=True, kw_only=True):
    table: ScoreTable
    dataset: Dataset
    headline: Column
    others: list[Column]
    chosen: int
    entries: list[BoardRow]
    trend: Trend | None


def boards_of(benchmark: AnyBenchmark, runs: Sequence[AnyRun]) -> Iterator[Board]:
    """Yield a board for each ranked table of each set of comparable runs, largest set first."""
    for group in sorted(comparable(runs), key=lambda group: -group[0].dataset.items):
        for table in benchmark.tables(group):
            if table.ranked_by and table.rows:
                yield _board(table, group)


def _board(table: ScoreTable, runs: Sequence[AnyRun]) -> Board:
    headline = next(column for column in table.columns if column.key == table.ranked_by)
    others = [column for column in table.columns if column != headline]
    dates = {run.id: run.started_at for run in runs}
    current = {None, *(run.id for run in latest(runs))}

    def stops(row: ScoreRow) -> Sequence[Measure]:
        return row.weighted if table.slider else [row.cells[headline.key]]

    histories: dict[str, list[Point]] = {}
    for row in table.rows:
        if row.run:
            histories.setdefault(row.name, []).append(Point(dates[row.run], stops(row)))
    rows = [row for row in table.rows if row.run in current]
    by_stop = list(zip(*map(stops, rows), strict=True))
    tops = [axis_limit(measures) for measures in by_stop]
    ranked = [not mostly_unscored(row) for row in rows]
    scores = [
        [rank_key(each, headline) if ranked[at] else math.inf for at, each in enumerate(measures)]
        for measures in by_stop
    ]
    orders = [sorted(range(len(rows)), key=stop.__getitem__) for stop in scores]
    entries = []
    for index, row in enumerate(rows):
        texts = [format_measure(measure, headline) for measure in stops(row)]
        changes = _changes(histories.get(row.name, []), headline)
        entry = BoardRow(
            name=row.name,
            day=dates[row.run][:10] if row.run else None,
            ranks=[_rank(stop, index) for stop in scores],
            places=[order.index(index) for order in orders],
            values=[value for value, _ in texts],
            intervals=[interval for _, interval in texts],
            bars=list(map(_bar, stops(row), tops)),
            changes=[text for text, _ in changes],
            classes=[tone for _, tone in changes],
            others=[(each, *format_measure(row.cells.get(each.key), each)) for each in others],
        )
        entries.append(entry)
    chosen = table.slider.chosen if table.slider else 0
    entries.sort(key=lambda entry: entry.places[chosen])
    drawn = {entry.name: histories[entry.name] for entry in entries if entry.day}
    return Board(
        table=table,
        dataset=runs[0].dataset,
        headline=headline,
        others=others,
        chosen=chosen,
        entries=entries,
        trend=trend_of(drawn, headline),
    )


def _rank(scores: Sequence[float], index: int) -> str:
    """Return the rank as text. Equal scores share a rank."""
    if scores[index] == math.inf:
        return "–"
    return str(1 + sum(other < scores[index] - 1e-9 for other in scores))


def _bar(measure: Measure, top: float) -> str:
    if measure.value is None:
        return "visibility:hidden"
    ends = {"low": measure.low, "at": measure.value, "high": measure.high}
    known = ((name, measure.value if end is None else end) for name, end in ends.items())
    return ";".join(f"--{name}:{100 * end / top:.1f}%" for name, end in known)


def _changes(history: Sequence[Point], column: Column) -> list[tuple[str, str]]:
    """Return the change since the previous run at each stop, as text and a CSS class."""
    if len(history) < 2:
        return []
    changes = []
    for before, now in zip(history[-2].stops, history[-1].stops, strict=True):
        if before.value is None or now.value is None:
            changes.append(("–", "badge"))
            continue
        size = format_measure(Measure(abs(now.value - before.value)), column)[0].removesuffix("%")
        text = f"{'▲' if now.value > before.value else '▼'} {size}"
        is_better = rank_key(now, column) < rank_key(before, column)
        tone = f"badge {'good' if is_better else 'bad'}" if _are_apart(before, now) else "badge"
        changes.append((text if size.strip("0.") else "no change", tone))
    return changes


def _are_apart(one: Measure, other: Measure) -> bool:
    if one.low is None or one.high is None or other.low is None or other.high is None:
        return False
    return one.high < other.low or other.high < one.low
