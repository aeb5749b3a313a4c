"""The chart of a score over time, as SVG paths in a box of 100 by 100."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from sayso.benchmarks.tables import Column, Measure, format_measure

_MAX_LINES = 6
_MARGIN = 3
_ROUND = (1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10)


class Point(NamedTuple):
    at: str
    stops: Sequence[Measure]


class TrendLine(Struct, frozen=True, kw_only=True):
    """Each list of text has an entry for each stop of the slider."""

    name: str
    paths: list[str]
    dots: list[str]
    whiskers: list[str]
    runs: list[tuple[str, list[str]]]
    """The time and the formatted score of each run."""


class Trend(Struct, frozen=True, kw_only=True):
    lines: list[TrendLine]
    ticks: list[list[str]]
    """From the top down."""
    start: str
    end: str


def trend_of(histories: Mapping[str, Sequence[Point]], column: Column) -> Trend | None:
    """Return the chart of the first few candidates that were run more than once."""
    repeated = [(name, points) for name, points in histories.items() if len(points) > 1]
    drawn = dict(repeated[:_MAX_LINES])
    points = sorted((point for each in drawn.values() for point in each), key=lambda p: p.at)
    if not points:
        return None
    tops = [axis_limit(stop) for stop in zip(*(point.stops for point in points), strict=True)]
    first, last = _seconds(points[0].at), _seconds(points[-1].at)

    def x_of(at: str) -> float:
        return _MARGIN + (100 - 2 * _MARGIN) * (_seconds(at) - first) / ((last - first) or 1)

    ticks = [[format_measure(Measure(at * top), column)[0] for top in tops] for at in (1, 0.5, 0)]
    return Trend(
        lines=[_line(name, each, x_of, tops, column) for name, each in drawn.items()],
        ticks=ticks,
        start=_minute(points[0].at),
        end=_minute(points[-1].at),
    )


def axis_limit(measures: Iterable[Measure]) -> float:
    """Return a round upper limit for an axis that covers all these intervals."""
    most = max((each.high or each.value or 0 for each in measures), default=0) or 1
    power = 10.0 ** math.floor(math.log10(most))
    return next(step * power for step in _ROUND if step * power >= most)


def _line(
    name: str,
    points: Sequence[Point],
    x_of: Callable[[str], float],
    tops: Sequence[float],
    column: Column,
) -> TrendLine:
    paths, dots, whiskers = [], [], []
    for stop, top in enumerate(tops):
        places, ranges = [], []
        for at, stops in points:
            measure, x = stops[stop], f"{x_of(at):.1f}"
            if measure.value is not None:
                places.append(f"{x} {_y(measure.value, top)}")
            if measure.low is not None and measure.high is not None:
                ranges.append(f"M{x} {_y(measure.low, top)}V{_y(measure.high, top)}")
        paths.append("M" + "L".join(places) if places else "")
        dots.append("".join(f"M{place}h0" for place in places))
        whiskers.append("".join(ranges))
    runs = [(_minute(at), [_formatted(each, column) for each in stops]) for at, stops in points]
    return TrendLine(name=name, paths=paths, dots=dots, whiskers=whiskers, runs=runs)


def _y(value: float, top: float) -> str:
    return f"{100 - 100 * value / top:.1f}"


def _formatted(measure: Measure, column: Column) -> str:
    value, interval = format_measure(measure, column)
    return f"{value} ({interval})" if interval else value


def _seconds(at: str) -> float:
    return datetime.fromisoformat(at).timestamp()


def _minute(at: str) -> str:
    return f"{at[:10]} {at[11:16]}"
