"""Cluster bootstrap intervals: items that share a source are resampled together."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from sayso.benchmarks.tables import Measure

Counts = Mapping[Any, int]
Term = tuple[float, Hashable, Hashable]
"""A weight, and the names of a numerator and a denominator."""

_RESAMPLES = 1000
_TAIL = 0.025
_MAX_CACHED_GROUPS = 1000


class Sample:
    """Counts by name, for each item and its group, such as `("doc-1", {"flagged": 1, "all": 1})`.

    Counts are whole and not negative; True counts as 1.
    """

    def __init__(self, items: Iterable[tuple[Hashable, Counts]], seed: int = 0) -> None:
        groups: dict[Hashable, Counter[Any]] = defaultdict(Counter)
        self.totals: Counter[Any] = Counter()
        for group, counts in items:
            tally = groups[group]
            for name, count in counts.items():
                tally[name] += count
                self.totals[name] += count
        self._groups = list(groups.values())
        self._resampled = _resampled(self._groups, list(self.totals), seed)

    def measure(
        self, statistic: Callable[[Counts], float | None], names: Iterable[Hashable] | None = None
    ) -> Measure:
        """Compute a statistic of the summed counts, with its interval. None means undefined."""
        used = list(self.totals if names is None else names)
        value = statistic(defaultdict(int, {name: self.totals[name] for name in used}))
        sums = zip(*(self._resampled[name] for name in used), strict=True)
        resamples = (defaultdict(int, zip(used, each, strict=True)) for each in sums)
        return self._with_interval(value, map(statistic, resamples))

    def mean(self, total: Hashable, count: Hashable) -> Measure:
        return self._weighted([(1, total, count)])

    def rate(self, part: Hashable, whole: Hashable) -> Measure:
        return self.mix([(1, part, whole)])

    def mix(self, terms: Sequence[Term]) -> Measure:
        """Return a weighted sum of rates."""
        terms = [term for term in terms if term[0]]
        found = self._weighted(terms)
        if found.value is None:
            return found
        if found.low is None or found.high is None:
            return Measure(found.value, 0, sum(weight for weight, _, _ in terms))
        low, high = found.low, found.high
        # A rate that all groups share has no bootstrap variance, so add an exact binomial margin.
        for weight, part, whole in terms:
            some, all_ = self.totals[part], self.totals[whole]
            if all(group[part] * all_ == group[whole] * some for group in self._groups):
                trials = sum(bool(group[whole]) for group in self._groups)
                margin = weight * (1 - _TAIL ** (1 / trials))
                low, high = low - margin * some / all_, high + margin * (1 - some / all_)
        return Measure(found.value, max(0, low), high)

    def _weighted(self, terms: Sequence[Term]) -> Measure:
        if not terms or not all(self.totals[whole] for _, _, whole in terms):
            return Measure(None)
        value, estimates = 0.0, [0.0] * _RESAMPLES
        for weight, part, whole in terms:
            value += weight * self.totals[part] / self.totals[whole]
            steps = zip(estimates, self._resampled[part], self._resampled[whole], strict=True)
            estimates = [
                sum_ + weight * some / all_ if all_ else math.nan for sum_, some, all_ in steps
            ]
        return self._with_interval(value, [each for each in estimates if not math.isnan(each)])

    def _with_interval(self, value: float | None, resampled: Iterable[float | None]) -> Measure:
        """Add the 95% percentile interval, over the resamples on which the value is defined."""
        estimates = sorted([each for each in resampled if each is not None])
        if value is None or len(self._groups) < 2 or not estimates:
            return Measure(value)
        return Measure(value, _quantile(estimates, _TAIL), _quantile(estimates, 1 - _TAIL))


def _resampled(groups: list[Counter[Any]], names: list[Any], seed: int) -> dict[Any, list[int]]:
    """Return each count's sum in every resample.

    A group's counts are packed into one integer, so that one `sum` adds them all up.
    """
    largest = max((count for group in groups for count in group.values()), default=0)
    width = (largest * len(groups)).bit_length()
    shifts = {name: width * place for place, name in enumerate(names)}
    packed = [sum(count << shifts[name] for name, count in group.items()) for group in groups]
    draws = (_cached_draws if len(groups) <= _MAX_CACHED_GROUPS else _draws)(len(groups), seed)
    sums = [sum([packed[index] for index in draw]) for draw in draws]
    mask = (1 << width) - 1
    unpacked = {name: [each >> shift & mask for each in sums] for name, shift in shifts.items()}
    return defaultdict(lambda: [0] * _RESAMPLES, unpacked)


def _draws(size: int, seed: int) -> Iterator[list[int]]:
    choices, indexes = random.Random(seed).choices, list(range(size))
    return (choices(indexes, k=size) for _ in range(_RESAMPLES))


@lru_cache(maxsize=2)
def _cached_draws(size: int, seed: int) -> list[list[int]]:
    """Cache the draws, which are most of the cost and the same for every row of a table."""
    return list(_draws(size, seed))


def _quantile(ordered: Sequence[float], share: float) -> float:
    place = share * (len(ordered) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return below + (above - below) * (place % 1)
