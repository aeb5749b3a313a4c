"""Places in words, and the list of what a report did not check."""

from collections.abc import Iterator
from typing import NamedTuple

from sayso.catalog import all_unknowns
from sayso.core.report import Location, Report
from sayso.render.coverage import Gap, gaps_in

_MAX_GAPS = 20
_MAX_PLACES = 3


class ShownGap(NamedTuple):
    text: str
    code: str = ""
    places: str = ""
    remedy: str = ""


def place_in_words(place: Location) -> str:
    within = f"step {place.step}" if place.step else f"line {place.line}"
    return ", ".join(
        filter(None, (place.file, f"cell {place.cell}" if place.cell else None, within))
    )


def not_checked(report: Report) -> Iterator[ShownGap]:
    """Outages and the largest gaps, each with its first places, and a count of the rest."""
    gaps = gaps_in(report.unchecked)
    advised = set()
    for gap in gaps[:_MAX_GAPS]:
        known = None if gap.code in advised else all_unknowns().get(gap.code)
        advised.add(gap.code)
        yield ShownGap(gap.text, gap.code, _first_places(gap), known.remedy if known else "")
    if rest := gaps[_MAX_GAPS:]:
        more = sum(len(gap.locations) or 1 for gap in rest)
        yield ShownGap(f"{more:,} more for other reasons. The JSON report lists all.")


def _first_places(gap: Gap) -> str:
    places = list(dict.fromkeys(map(place_in_words, gap.locations)))
    rest = len(places) - _MAX_PLACES
    return "; ".join(places[:_MAX_PLACES]) + (f"; and {rest:,} more" if rest > 0 else "")
