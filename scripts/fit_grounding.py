"""Fits the weights of the `fast` and `full` detectors, and measures them on unseen documents.

    python scripts/fit_grounding.py DATA --store inferences.sqlite

DATA holds the four case files that fit_grounding_data.py names. A case's `expect` has `faulty`,
`group` (its source document) and `spans` (the faulty characters, or null).
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from fit_grounding_data import FOLDS, SETS, Answer, cached_reader, read_set
from fit_grounding_figures import figures_table, outcome_of
from scipy.optimize import minimize
from scipy.special import expit

from sayso.grounding.decision import decide
from sayso.grounding.detectors import fitted
from sayso.grounding.detectors.fast import FastDetector
from sayso.grounding.detectors.fitted import DetectorWeights, Head
from sayso.grounding.detectors.full import FullDetector
from sayso.grounding.detectors.interface import CUTOFFS, Score
from sayso.grounding.features import Features, features_of

SUMMARY, QA, RECORDS, EDITS = SETS

SHAPE = ["length", "claims"]
"""The only features that may lower a risk, which keeps quirks of the data out of the weights."""
NOVELTY = ["novel", "novel_share", "novel_run", "neighbours_novel"]
NOVELTY += ["outside_best", "outside_best_three", "new_pairs"]
DETAILS = ["names", "absent_figure", "absent_count", "changed_figure", "moved_figure", "misquote"]
FLIPS = ["swapped", "opposite", "negation_added", "negation_dropped"]
FIELDS = ["flag_conflict", "flag_conflict_bare", "flag_unknown"]
MEANING = ["neutral", "contradiction", "not_entailed_odds", "contradiction_odds"]


class Plan(NamedTuple):
    features: list[str]
    sets: dict[str, float]
    """What a claim of each set weighs."""
    clean_blocked: float
    """The share of clean answers that the head may block."""


PLANS = {
    "wording": Plan(SHAPE + NOVELTY + DETAILS + FLIPS, {SUMMARY: 1, QA: 1, EDITS: 0.05}, 0.04),
    "records": Plan(["length", *NOVELTY, *DETAILS, *FIELDS], {RECORDS: 1}, 0.04),
    "support": Plan(SHAPE + NOVELTY + DETAILS + MEANING, {SUMMARY: 1, QA: 1}, 0.04),
    "twist": Plan(
        ["held", "novel", *DETAILS, *FLIPS, *MEANING], {SUMMARY: 0.1, QA: 0.1, EDITS: 1}, 0.025
    ),
}
WORK_TOGETHER = (["wording"], ["records"], ["support", "twist"])
_RIDGE = 1.0


def fit(answers: Sequence[Answer]) -> DetectorWeights:
    rows = _rows(answers)
    slopes = {name: _slopes(plan, answers, rows) for name, plan in PLANS.items()}
    heads = {}
    for names in WORK_TOGETHER:
        sets = {dataset for name in names for dataset in PLANS[name].sets}
        used = [(a, own) for a, own in zip(answers, rows, strict=True) if a.dataset in sets]
        risks = np.array([[_worst(slopes[name], own) for name in names] for _, own in used])
        subset = [answer for answer, _ in used]
        clean = np.array([not a.faulty and a.dataset != EDITS for a in subset])
        for name, risk, doubtful in zip(names, risks.T, _limits(subset, risks), strict=True):
            blocking = np.quantile(risk[clean], 1 - PLANS[name].clean_blocked)
            unsupported = max(doubtful + 0.5, blocking)
            heads[name] = Head(slopes[name], round(doubtful, 3), round(float(unsupported), 3))
    return DetectorWeights(version=1, common=_common(answers), heads=heads)


def _common(answers: Sequence[Answer]) -> dict[str, float]:
    """How freely each stem is added, by the number of documents whose sound claims add it."""
    groups = defaultdict(set)
    for answer in answers:
        for claim, label in zip(answer.claims, answer.labels, strict=True):
            if label is False and answer.dataset != RECORDS:
                for word in claim.novel:
                    groups[word.stem].add(answer.group)
    counts = {stem: len(groups[stem]) for stem in sorted(groups)}
    return {stem: round(count / (count + 6), 2) for stem, count in counts.items() if count >= 3}


def _rows(answers: Sequence[Answer]) -> list[list[Features]]:
    """Return each claim's features, with the common words taken from the other folds."""
    common = [_common([a for a in answers if a.fold != fold]) for fold in range(FOLDS)]
    wordings = (features_of(a.claims, a.evidence, common[a.fold]) for a in answers)
    return [
        [row | meaning for row, meaning in zip(own, answer.meanings, strict=True)]
        for answer, own in zip(answers, wordings, strict=True)
    ]


def _slopes(plan: Plan, answers: Sequence[Answer], rows: list[list[Features]]) -> dict[str, float]:
    """Logistic regression over claims, with bounds on its weights."""
    table = np.array(
        [
            [plan.sets[answer.dataset], label, *(row[name] for name in plan.features)]
            for answer, own in zip(answers, rows, strict=True)
            for row, label in zip(own, answer.labels, strict=True)
            if answer.dataset in plan.sets and label is not None
        ]
    )
    weight, label, values = table[:, 0], table[:, 1], table[:, 2:]

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        slopes = guess[1:]
        odds = guess[0] + values @ slopes
        error = weight * (expit(odds) - label)
        total = weight @ (np.logaddexp(0, odds) - label * odds) + _RIDGE * slopes @ slopes / 2
        return total, np.r_[error.sum(), error @ values + _RIDGE * slopes]

    bounds = [(None, None), *((None if name in SHAPE else 0, None) for name in plan.features)]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x[1:].round(3)
    return {name: float(slope) for name, slope in zip(plan.features, best, strict=True) if slope}


def _worst(slopes: dict[str, float], rows: list[Features]) -> float:
    return max(map(Head(slopes, 0, 1).risk, rows), default=-99)


def _limits(answers: Sequence[Answer], risks: np.ndarray) -> list[float]:
    """Return a cutoff for each column of risks, for the best mean balanced accuracy."""
    kinds = [(answer.dataset, answer.faulty) for answer in answers]
    gain = np.array([(1 if kind[1] else -1) / kinds.count(kind) for kind in kinds])
    gain[[_is_refuted(answer) for answer in answers]] = 0
    candidates = np.quantile(risks, np.linspace(0.2, 0.99, 80), axis=0)
    grid = np.stack(np.meshgrid(*candidates.T), -1).reshape(-1, risks.shape[1])
    gains = np.array([gain @ (risks > limits).any(1) for limits in grid])
    # The middle of the good region, since the very best point is mostly luck.
    return grid[gains >= gains.max() - 0.03].mean(0).tolist()


def _is_refuted(answer: Answer) -> bool:
    """Whether it is flagged whatever the weights say."""
    return any(decide(each, Score(1.0), answer.evidence, CUTOFFS).flaws for each in answer.claims)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", type=Path, required=True, help="keeps the model's answers")
    arguments = parser.parse_args()
    read = cached_reader(arguments.store)
    answers = [each for name in SETS for each in read_set(arguments.data / f"{name}.jsonl", read)]
    outcomes = defaultdict(list)
    for fold in range(FOLDS):
        weights = fit([answer for answer in answers if answer.fold != fold])
        for name, detector in (
            ("fast", FastDetector(weights)),
            ("full", FullDetector(weights, read)),
        ):
            for answer in (answer for answer in answers if answer.fold == fold):
                outcomes[name, answer.dataset].append(outcome_of(answer, detector))
    print(figures_table(outcomes))
    encoded = msgspec.json.format(msgspec.json.encode(fit(answers)), indent=1)
    Path(fitted.__file__).with_name("weights.json").write_bytes(encoded + b"\n")


if __name__ == "__main__":
    main()
