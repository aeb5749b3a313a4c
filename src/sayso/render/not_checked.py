"""The "Not checked" list of a report: each reason, its first locations and its remedy."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.catalog import all_unknowns
from sayso.core.report import Unchecked
from sayso.render.coverage import group_unchecked
from sayso.render.text import first_places

_MAX_GROUPS = 12


class UncheckedItem(NamedTuple):
    """One item of the list. Only the text is required."""

    text: str
    code: str = ""
    places: str = ""
    remedy: str = ""


def unchecked_items(unchecked: Sequence[Unchecked]) -> list[UncheckedItem]:
    """Return the items to show, outages first. The last one counts any that are left out."""
    groups = group_unchecked(unchecked)
    shown = []
    for group in groups[:_MAX_GROUPS]:
        remedy = known.remedy if (known := all_unknowns().get(group.code)) else ""
        shown.append(UncheckedItem(group.text, group.code, first_places(group), remedy))
    if more := sum(len(group.locations) or 1 for group in groups[_MAX_GROUPS:]):
        shown.append(UncheckedItem(f"and {more:,} more for other reasons"))
    return shown


def unchecked_lines(
    unchecked: Sequence[Unchecked], lead: str = "", *, placed: bool = True
) -> list[str]:
    """Return the list as plain text. `placed` is false if the reader never saw the text."""
    lines = []
    for item in unchecked_items(unchecked):
        lines.append(f"{lead}{item.text}" + (f" [{item.code}]" if item.code else ""))
        lines += [f"  at {item.places}"] if placed and item.places else []
        lines += [f"  {item.remedy}"] if item.remedy else []
    return lines
