"""Summarises what a report could and could not check, in a few lines."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from sayso.core.report import Location, Report, Unchecked
from sayso.core.severity import serious_findings
from sayso.core.unchecked import reading_order
from sayso.core.wording import count

_MAX_ENTRIES_PER_CODE = 3
"""A code with more entries than this is merged into one."""


class UncheckedGroup(NamedTuple):
    """An `unchecked` entry, or several with the same code merged into one."""

    text: str
    code: str
    failed: bool
    locations: Sequence[Location]


def coverage_line(report: Report) -> str:
    """Return the coverage as one sentence, or nothing if the report was stored without it."""
    if not (coverage := report.coverage):
        return ""
    is_code = report.code is not None and report.code.coverage == coverage
    total = count(coverage.total, "use" if is_code else "claim")
    if not coverage.total:
        return "There was no claim to check."
    if not coverage.judged:
        return f"0 of {total} could be checked."
    result = "No faults"
    if coverage.refuted or serious_findings(report.findings):
        result = f"{coverage.confirmed:,} confirmed and {coverage.refuted:,} refuted"
    return f"{result} in the {coverage.judged:,} of {total} that could be checked."


def group_unchecked(unchecked: Sequence[Unchecked]) -> list[UncheckedGroup]:
    """Group the entries for display: outages first, and then the largest."""
    by_code: dict[str, list[Unchecked]] = defaultdict(list)
    for entry in unchecked:
        by_code[entry.code].append(entry)
    groups = []
    for code, entries in by_code.items():
        if code and len(entries) > _MAX_ENTRIES_PER_CODE:
            groups.append(_merged(code, entries))
        else:
            for e in entries:
                groups.append(UncheckedGroup(f"{e.what}: {e.reason}", code, e.failed, e.locations))
    return sorted(groups, key=lambda group: (not group.failed, -len(group.locations)))


def _merged(code: str, entries: list[Unchecked]) -> UncheckedGroup:
    first = max(entries, key=lambda entry: len(entry.locations))
    others = [each for each in entries if each is not first]
    more = sum(len(each.locations) or 1 for each in others)
    rest = sorted(chain.from_iterable(each.locations for each in others), key=reading_order)
    text = f"{first.what}: {first.reason}; and {more:,} more like it"
    return UncheckedGroup(text, code, any(e.failed for e in entries), [*first.locations, *rest])
