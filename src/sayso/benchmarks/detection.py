"""Scores faulty-or-clean predictions against labels."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from sayso.benchmarks import metrics
from sayso.benchmarks.bootstrap import Sample
from sayso.benchmarks.tables import COUNTS, Column, Measure, ScoreRow, ScoreTable, Slider

_MISS_COSTS = (0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20)

KAPPA = Column("kappa", "Kappa", "ratio", "high")
ENTROPY = Column("entropy", "Entropy, bits", "ratio")
_HEADLINE = (
    Column("balanced_accuracy", "Balanced accuracy", better="high"),
    Column("cost", "Error cost", "number", "low"),
    Column("faulty_recall", "Faults caught", better="high"),
    Column("false_alarms", "False alarms", better="low"),
    *COUNTS,
)
_BY_CLASS = (
    Column("faulty_precision", "Faulty: precision"),
    Column("faulty_recall", "Faulty: recall"),
    Column("clean_precision", "Clean: precision"),
    Column("clean_recall", "Clean: recall"),
    KAPPA,
    ENTROPY,
)
_BALANCED = "Balanced accuracy gives faulty and clean items equal weight, so guessing gets 50%."
_UNVERIFIED = "An unverified item was neither flagged nor approved, and is in no score."
_TERMS = (
    "Precision: of the items called so, the share that are.",
    "Recall: of the items that are so, the share called so.",
    "Kappa is agreement with the labels: 0 by chance, 1 if perfect.",
    "Entropy is how varied the answers are: 0 if always the same, 1 if split evenly in two.",
)


class Prediction(NamedTuple):
    """One item's label and prediction."""

    group: Hashable
    truth: Any
    prediction: Any


class DetectorPredictions(NamedTuple):
    """The predictions of one detector or model. True means faulty."""

    name: str
    run: str | None
    calls: tuple[Prediction, ...]
    failed: int
    unverified: int = 0


class _Pair(NamedTuple):
    truth: Any
    prediction: Any


class ConfusionMatrix:
    """Predictions over any number of classes, with their metrics."""

    def __init__(self, calls: Iterable[Prediction], seed: int) -> None:
        counted = [(item.group, _counts(item)) for item in calls]
        self._sample = Sample(counted, seed)
        self._pairs = [name for name in self._sample.totals if isinstance(name, _Pair)]

    def precision(self, label: Hashable) -> Measure:
        return self._sample.rate(_Pair(label, label), f"said {label}")

    def recall(self, label: Hashable) -> Measure:
        return self.share(label, label)

    def share(self, truth: Hashable, prediction: Hashable) -> Measure:
        """Return the share of the items with this label that got this prediction."""
        return self._sample.rate(_Pair(truth, prediction), f"true {truth}")

    def balanced_accuracy(self) -> Measure:
        """Return the mean recall of the classes that occur. It is undefined for one class."""
        labels = dict.fromkeys(pair.truth for pair in self._pairs)
        terms = [(1 / len(labels), _Pair(label, label), f"true {label}") for label in labels]
        return self._sample.mix(terms) if len(labels) > 1 else Measure(None)

    def cost(self, miss_cost: float) -> Measure:
        """Return the error cost, in false alarms per 100 items."""
        miss, false_alarm = _Pair(True, False), _Pair(False, True)
        return self._sample.mix([(100 * miss_cost, miss, "all"), (100, false_alarm, "all")])

    def kappa(self) -> Measure:
        return self._sample.measure(metrics.cohens_kappa, self._pairs)

    def entropy(self) -> Measure:
        return self._sample.measure(metrics.prediction_entropy, self._pairs)


def detection_tables(
    title: str,
    detectors: Sequence[DetectorPredictions],
    miss_cost: float,
    seed: int,
    notes: Iterable[str] = (),
) -> list[ScoreTable]:
    stops = tuple(sorted({*_MISS_COSTS, miss_cost}))
    rows = tuple(_row(detector, stops, miss_cost, seed) for detector in detectors)
    labels = tuple(f"{stop:g} false alarm{'s' * (stop != 1)}" for stop in stops)
    chosen = stops.index(miss_cost)
    calls = max((detector.calls for detector in detectors), key=len)
    unit = "Error cost is false alarms plus weighted misses, per 100 items"
    if calls:
        clean = sum(not item.truth for item in calls)
        unit += f"; flagging everything would cost {100 * clean / len(calls):.1f}"
    if any(detector.unverified for detector in detectors):
        notes = (*notes, _UNVERIFIED)
    table = partial(ScoreTable, subject="Detector", rows=rows)
    return [
        table(
            title=title,
            columns=_HEADLINE,
            notes=(*notes, _BALANCED, f"{unit}."),
            ranked_by="cost",
            slider=Slider(title="Cost of a miss", column="cost", stops=labels, chosen=chosen),
        ),
        table(title="Faulty and clean, class by class", columns=_BY_CLASS, notes=_TERMS),
    ]


def _counts(item: Prediction) -> dict[Hashable, int]:
    pair = _Pair(item.truth, item.prediction)
    return {pair: 1, f"true {item.truth}": 1, f"said {item.prediction}": 1, "all": 1}


@lru_cache(maxsize=16)  # The stored detectors' rows are repeated for every run.
def _row(
    detector: DetectorPredictions, stops: tuple[float, ...], miss_cost: float, seed: int
) -> ScoreRow:
    tally = ConfusionMatrix(detector.calls, seed)
    costs = tuple(map(tally.cost, stops))
    cells = {
        "balanced_accuracy": tally.balanced_accuracy(),
        "cost": costs[stops.index(miss_cost)],
        "faulty_precision": tally.precision(True),
        "faulty_recall": tally.recall(True),
        "clean_precision": tally.precision(False),
        "clean_recall": tally.recall(False),
        "false_alarms": tally.share(False, True),
        "kappa": tally.kappa(),
        "entropy": tally.entropy(),
        "scored": Measure(len(detector.calls)),
        "unverified": Measure(detector.unverified),
        "failed": Measure(detector.failed),
    }
    return ScoreRow(name=detector.name, run=detector.run, cells=cells, weighted=costs)
