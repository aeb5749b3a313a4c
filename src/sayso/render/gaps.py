"""The "Not checked" list of a report: each reason, its first locations and its remedy."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.catalog import all_unknowns
from sayso.core.report import Unchecked
from sayso.render.coverage import gaps_in
from sayso.render.text import first_places

_MAX_GAPS = 12


class ShownGap(NamedTuple):
    """One item of the list. Only the text is required."""

    text: str
    code: str = ""
    places: str = ""
    remedy: str = ""


def shown_gaps(unchecked: Sequence[Unchecked]) -> list[ShownGap]:
    """Return the items to show, outages first. The last one counts any that are left out."""
    gaps = gaps_in(unchecked)
    shown = []
    for gap in gaps[:_MAX_GAPS]:
        known = all_unknowns().get(gap.code)
        shown.append(ShownGap(gap.text, gap.code, first_places(gap), known.remedy if known else ""))
    if more := sum(len(gap.locations) or 1 for gap in gaps[_MAX_GAPS:]):
        shown.append(ShownGap(f"and {more:,} more for other reasons"))
    return shown


def gap_lines(unchecked: Sequence[Unchecked], lead: str = "", *, placed: bool = True) -> list[str]:
    """Return the list as plain text. `placed` is false if the reader never saw the text."""
    lines = []
    for gap in shown_gaps(unchecked):
        lines.append(f"{lead}{gap.text}" + (f" [{gap.code}]" if gap.code else ""))
        lines += [f"  at {gap.places}"] if placed and gap.places else []
        lines += [f"  {gap.remedy}"] if gap.remedy else []
    return lines
