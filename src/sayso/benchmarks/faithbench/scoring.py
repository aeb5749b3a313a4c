"""The tables of the classification task."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Self, get_args

from msgspec import Struct

from sayso.benchmarks.detection import (
    ENTROPY,
    KAPPA,
    ConfusionMatrix,
    DetectorPredictions,
    Prediction,
    detection_tables,
)
from sayso.benchmarks.faithbench.items import FAULTY, LEVELS, Item, Pooling, is_flagged
from sayso.benchmarks.fingerprint import digest
from sayso.benchmarks.records import BenchmarkRun
from sayso.benchmarks.tables import Column, Measure, ScoreRow, ScoreTable
from sayso.core.grounding import Level
from sayso.core.wording import clipped

_POOLINGS = {
    "worst": "the worst that annotators gave any part of it",
    "best": "the mildest that annotators gave any part of it",
    "majority": "the one that annotators gave its parts most often",
}


class GroundTruth(Struct, frozen=True, kw_only=True):
    """An item's labels and stored predictions, without its text. Saved results keep this."""

    group: str
    labels: Mapping[Pooling, Level]
    annotators: tuple[Level, ...]
    stored: Mapping[str, float | None]

    @classmethod
    def of(cls, item: Item) -> Self:
        return cls(
            group=digest(item.source),
            labels={pooling: item.label(pooling) for pooling in get_args(Pooling)},
            annotators=tuple(map(item.label_by, item.annotators)),
            stored=item.predictions,
        )


class Classified(Struct, frozen=True, kw_only=True, tag="classified", omit_defaults=True):
    """One classification of a FaithBench summary."""

    known: GroundTruth
    flagged: bool | None
    """None when a model's reply named no level."""
    unverified: bool = False
    level: Level | None = None
    reply: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


_Run = BenchmarkRun[Classified]


def classification_tables(
    runs: Sequence[_Run], pooling: Pooling, miss_cost: float, seed: int
) -> list[ScoreTable]:
    items = list({id_: each.known for run in runs for id_, each in run.outcomes.items()}.values())
    levels = Counter(item.labels[pooling] for item in items)
    notes = [
        f"A summary's label is {_POOLINGS[pooling]} (--pooling {pooling}).",
        f"Labels: {', '.join(f'{levels[n]:,} {n}' for n in LEVELS)}. The last two count as faulty.",
        "Stored predictions come with FaithBench; sayso did not run them.",
    ]
    if any(each.flagged is None for run in runs for each in run.outcomes.values()):
        notes.append("A reply that names none of the four levels counts as failed.")
    detectors = [_run_predictions(run, pooling) for run in runs]
    detectors += _stored_predictions(items, pooling)
    tables = detection_tables("Finding unfaithful summaries", detectors, miss_cost, seed, notes)
    if models := [run for run in runs if run.candidate.kind == "model"]:
        tables += _level_tables(models, pooling, seed)
    return [*tables, _agreement_table(items, pooling, seed)]


def replies_without_a_level(runs: Sequence[_Run]) -> Iterator[str]:
    """Yield a note for each model that gave replies without a level."""
    for name in dict.fromkeys(run.candidate.name for run in runs):
        outcomes = [o for run in runs if run.candidate.name == name for o in run.outcomes.values()]
        if unparsed := [each.reply or "" for each in outcomes if each.flagged is None]:
            yield (
                f"{name}: {len(unparsed):,} of {len(outcomes):,} replies named no level, such as "
                f"“{clipped(' '.join(unparsed[0].split()), 80)}”. "
                f"It was asked for JSON whose `level` is one of {', '.join(LEVELS)}."
            )


def _run_predictions(run: _Run, pooling: Pooling) -> DetectorPredictions:
    calls = [
        Prediction(each.known.group, each.known.labels[pooling] in FAULTY, each.flagged)
        for each in run.outcomes.values()
        if each.flagged is not None and not each.unverified
    ]
    unverified = sum(each.unverified for each in run.outcomes.values())
    name = ("sayso's " if run.candidate.kind == "detector" else "") + run.candidate.label
    failed = run.dataset.items - len(calls) - unverified
    return DetectorPredictions(name, run.id, tuple(calls), failed, unverified)


def _stored_predictions(
    items: Sequence[GroundTruth], pooling: Pooling
) -> Iterator[DetectorPredictions]:
    for name in dict.fromkeys(name for item in items for name in item.stored):
        calls = [
            Prediction(item.group, item.labels[pooling] in FAULTY, is_flagged(prediction))
            for item in items
            if (prediction := item.stored.get(name)) is not None
        ]
        yield DetectorPredictions(f"{name} (stored)", None, tuple(calls), len(items) - len(calls))


def _level_tables(runs: Sequence[_Run], pooling: Pooling, seed: int) -> list[ScoreTable]:
    rows = tuple(_level_row(run, pooling, seed) for run in runs)
    overall = (Column("balanced_accuracy", "Balanced accuracy", better="high"), KAPPA, ENTROPY)
    tables = [ScoreTable(title="The four levels", subject="Model", columns=overall, rows=rows)]
    for metric in ("precision", "recall"):
        columns = tuple(Column(f"{level}_{metric}", level.capitalize()) for level in LEVELS)
        title = f"The four levels: {metric}"
        tables.append(ScoreTable(title=title, subject="Model", columns=columns, rows=rows))
    return tables


def _level_row(run: _Run, pooling: Pooling, seed: int) -> ScoreRow:
    read = [each for each in run.outcomes.values() if each.level]
    calls = [Prediction(each.known.group, each.known.labels[pooling], each.level) for each in read]
    tally = ConfusionMatrix(calls, seed)
    cells = {
        "balanced_accuracy": tally.balanced_accuracy(),
        "kappa": tally.kappa(),
        "entropy": tally.entropy(),
        **{f"{level}_precision": tally.precision(level) for level in LEVELS},
        **{f"{level}_recall": tally.recall(level) for level in LEVELS},
    }
    return ScoreRow(name=run.candidate.label, run=run.id, cells=cells)


def _agreement_table(items: Sequence[GroundTruth], pooling: Pooling, seed: int) -> ScoreTable:
    mutual = [Prediction(i.group, *two) for i in items for two in combinations(i.annotators, 2)]
    pooled = [Prediction(i.group, i.labels[pooling], a) for i in items for a in i.annotators]
    rows = []
    for name, calls in (("Each other", mutual), ("The labels", pooled)):
        binary = [Prediction(group, one in FAULTY, other in FAULTY) for group, one, other in calls]
        cells = {
            "kappa_levels": ConfusionMatrix(calls, seed).kappa(),
            "kappa": ConfusionMatrix(binary, seed).kappa(),
            "pairs": Measure(len(calls)),
        }
        rows.append(ScoreRow(name=name, cells=cells))
    columns = (
        Column("kappa_levels", "Kappa, four levels", "ratio"),
        Column("kappa", "Kappa, faulty or not", "ratio"),
        Column("pairs", "Pairs", "count"),
    )
    notes = ("A pair is two annotators of one summary, or an annotator and the summary's label.",)
    title = "How far FaithBench's annotators agree"
    return ScoreTable(title=title, subject="With", columns=columns, rows=tuple(rows), notes=notes)
