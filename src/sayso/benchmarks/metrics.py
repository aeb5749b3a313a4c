"""Agreement metrics. Each takes counts by (truth, prediction), and is None when undefined."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

Confusion = Mapping[tuple[Any, Any], int]


def cohens_kappa(confusion: Confusion) -> float | None:
    first, second = _margins(confusion)
    total = sum(first.values())
    by_chance = sum(count * second.get(label, 0) for label, count in first.items())
    if total * total == by_chance:
        return None
    agreed = sum(confusion.get((label, label), 0) for label in first)
    return (total * agreed - by_chance) / (total * total - by_chance)


def prediction_entropy(confusion: Confusion) -> float | None:
    """Return the entropy of the predictions: 0 if all are equal, 1 for two even classes."""
    predicted = _margins(confusion)[1]
    return entropy(predicted.values()) if any(predicted.values()) else None


def entropy(counts: Iterable[int]) -> float:
    """Return the entropy of the counts, in bits."""
    used = [count for count in counts if count]
    total = sum(used)
    return sum(count / total * math.log2(total / count) for count in used)


def _margins(confusion: Confusion) -> tuple[dict[Any, int], dict[Any, int]]:
    truths: dict[Any, int] = {}
    predictions: dict[Any, int] = {}
    for (truth, prediction), count in confusion.items():
        truths[truth] = truths.get(truth, 0) + count
        predictions[prediction] = predictions.get(prediction, 0) + count
    return truths, predictions
