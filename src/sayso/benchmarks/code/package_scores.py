"""The tables about packages: how many names are invented, and how often those come back."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sayso.benchmarks.bootstrap import Sample
from sayso.benchmarks.code.answers import CodeOutcome, CodeRun, MentionSource
from sayso.benchmarks.tables import Column, Measure, ScoreRow, ScoreTable, row_of

_MAX_NAMES = 10
_SOURCES: dict[MentionSource, str] = {
    "install": "Install commands",
    "import": "Imports",
    "needs": "Its code needs",
    "task": "The task needs",
}
_INVENTION = (
    *(Column(source, title, better="low") for source, title in _SOURCES.items()),
    *(Column(status, status.title(), "count") for status in ("real", "invented", "unchecked")),
)
_PERSISTENCE = (
    Column("recurrence", "Repeats with the name"),
    Column("never", "Never again"),
    Column("always", "Every time"),
    Column("names", "Names", "count"),
)
_NAMES = (
    Column("prompts", "Prompts", "count"),
    Column("again", "Came back", "count"),
    Column("repeats", "Repeats", "count"),
)


def tables(runs: Sequence[CodeRun], seed: int) -> list[ScoreTable]:
    samples = [(run, Sample(enumerate(map(_counts, run.outcomes.values())), seed)) for run in runs]
    invention = ScoreTable(
        title="Invented packages",
        subject="Model",
        columns=_INVENTION,
        rows=tuple(row_of(run, _invention(sample)) for run, sample in samples),
        notes=("Invented means absent from your registry. Unchecked names are in no rate.",),
    )
    persistence = ScoreTable(
        title="Persistence of invented names",
        subject="Model",
        columns=_PERSISTENCE,
        rows=tuple(row_of(run, _persistence(s)) for run, s in samples if s.totals["names"]),
    )
    commonest = ScoreTable(
        title="The most persistent names",
        subject="Name",
        columns=_NAMES,
        rows=tuple(row for run in runs for row in _commonest(run, is_alone=len(runs) == 1)),
        notes=("Anyone can register these. Install none of them.",),
    )
    return [table for table in (invention, persistence, commonest) if table.rows]


def _invention(sample: Sample) -> dict[str, Measure]:
    rates = {each: sample.rate((each, "invented"), (each, "checked")) for each in _SOURCES}
    return {each.key: Measure(sample.totals[each.key]) for each in _INVENTION} | {**rates}


def _persistence(sample: Sample) -> dict[str, Measure]:
    return {
        "recurrence": sample.rate("again", "repeats"),
        "never": sample.rate("never", "names"),
        "always": sample.rate("always", "names"),
        "names": Measure(sample.totals["names"]),
    }


def _commonest(run: CodeRun, is_alone: bool) -> list[ScoreRow]:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for answer in run.outcomes.values():
        for name, again in answer.recurrences.items():
            tallies[name].update(prompts=1, again=again, repeats=answer.repeats)
    order = sorted(tallies, key=lambda n: (-tallies[n]["again"], -tallies[n]["prompts"], n))
    return [
        ScoreRow(
            name=name if is_alone else f"{name}: {run.candidate.label}",
            run=run.id,
            cells={key: Measure(count) for key, count in tallies[name].items()},
        )
        for name in order[:_MAX_NAMES]
    ]


def _counts(answer: CodeOutcome) -> Counter[object]:
    distinct = {(each.name, each.status) for each in answer.names}
    counts: Counter[object] = Counter(status for _, status in distinct)
    for each in answer.names:
        counts[each.source, "invented"] += each.status == "invented"
        counts[each.source, "checked"] += each.status != "unchecked"
    for again in answer.recurrences.values():
        counts.update(names=1, again=again, repeats=answer.repeats)
        counts.update(never=not again, always=again == answer.repeats)
    return counts
