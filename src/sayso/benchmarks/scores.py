"""The scores of a command's runs, as data and as text."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click
from msgspec import Struct
from msgspec.structs import replace

from sayso.benchmarks.interface import AnyBenchmark
from sayso.benchmarks.records import NOT_TRIED, AnyRun, Dataset
from sayso.benchmarks.results import comparable, latest
from sayso.benchmarks.tables import ScoreRow, ScoreTable, format_measure, ranked_rows
from sayso.core.wording import count
from sayso.render.text import plain

_FORMAT = 1


class RunComparison(Struct, frozen=True):
    """The tables of runs on identical items."""

    dataset: Dataset
    tables: list[ScoreTable]


class Scores(Struct, frozen=True):
    format: int
    benchmark: str
    comparisons: list[RunComparison]


def scores_of(benchmark: AnyBenchmark, runs: Sequence[AnyRun]) -> Scores:
    groups = (latest(group) for group in comparable(runs))
    scored = (group for group in groups if any(run.outcomes for run in group))
    comparisons = [RunComparison(group[0].dataset, benchmark.tables(group)) for group in scored]
    return Scores(_FORMAT, benchmark.name, comparisons)


def scores_text(scores: Scores) -> str:
    blocks = []
    for comparison in scores.comparisons:
        dataset = comparison.dataset
        blocks.append(f"{plain(dataset.name)}: {count(dataset.items, 'item')}, with 95% intervals")
        if any("(t=" in row.name for table in comparison.tables for row in table.rows):
            blocks[-1] += "; t is the temperature"
        filled = (replace(table, rows=_with_values(table)) for table in comparison.tables)
        blocks += ("\n".join(_table_lines(table)) for table in filled if table.rows)
    return "\n\n".join(blocks)


def failure_notes(runs: Sequence[AnyRun]) -> Iterator[str]:
    for run in runs:
        if run.failures:
            reasons = Counter(run.failures.values())
            why = max(reasons, key=lambda reason: (reason != NOT_TRIED, reasons[reason]))
            share = f"{len(run.failures):,} of {run.dataset.items:,}"
            yield f"{run.candidate.label}: {share} failed: {why}"


def _with_values(table: ScoreTable) -> tuple[ScoreRow, ...]:
    def has_value(row: ScoreRow) -> bool:
        cells = (row.cells.get(column.key) for column in table.columns)
        return any(cell and cell.value is not None for cell in cells)

    return tuple(filter(has_value, table.rows))


def _table_lines(table: ScoreTable) -> Iterator[str]:
    rows = ranked_rows(table)
    names = [table.subject, *(plain(row.name) for row in rows)]
    columns = [[name.ljust(max(map(len, names))) for name in names]]
    for column in table.columns:
        cells = [format_measure(row.cells.get(column.key), column) for row in rows]
        widest = max((len(value) for value, _ in cells), default=0)
        texts = [value.rjust(widest) + (f" ({span})" if span else "") for value, span in cells]
        width = max(map(len, [column.title, *texts]))
        align = str.rjust if column.unit == "count" else str.ljust
        columns.append([align(text, width) for text in (column.title, *texts)])
    heading, *lines = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    ranking = [each.title.lower() for each in table.columns if each.key == table.ranked_by]
    order = f" (best first, by {ranking[0]})" if ranking and rows[1:] else ""
    yield click.style(plain(table.title), bold=True) + order
    yield click.style(heading, underline=True)
    yield from lines
    yield from (click.style(plain(note), dim=True) for note in table.notes)
    if slider := table.slider:
        yield click.style(f"{slider.title}: {slider.stops[slider.chosen]}.", dim=True)
