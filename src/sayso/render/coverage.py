"""What a report could and could not check, in a few lines however large the report is."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from sayso.core.listing import in_order
from sayso.core.report import Location, Report, Unchecked
from sayso.core.wording import count

_ENTRIES_SHOWN = 3
"""A code with more entries than this is summed up in one."""


class Gap(NamedTuple):
    """An `unchecked` entry, or the sum of many that have one code."""

    text: str
    code: str
    failed: bool
    locations: Sequence[Location]


def coverage_line(report: Report) -> str:
    """One sentence. Empty for a report that was stored without its coverage."""
    if not (coverage := report.coverage):
        return ""
    is_code = report.code is not None and report.code.coverage == coverage
    total = count(coverage.total, "use" if is_code else "claim")
    if not coverage.total:
        return "There was no claim to check."
    if not coverage.judged:
        return f"0 of {total} could be checked."
    result = "No faults"
    if coverage.refuted or any(each.severity not in ("low", "info") for each in report.findings):
        result = f"{coverage.confirmed:,} confirmed and {coverage.refuted:,} refuted"
    return f"{result} in the {coverage.judged:,} of {total} that could be checked."


def gaps_in(unchecked: Sequence[Unchecked]) -> list[Gap]:
    """Outages first, and then the largest."""
    by_code: dict[str, list[Unchecked]] = defaultdict(list)
    for entry in unchecked:
        by_code[entry.code].append(entry)
    gaps = []
    for code, entries in by_code.items():
        if code and len(entries) > _ENTRIES_SHOWN:
            gaps.append(_summed(code, entries))
        else:
            gaps += [Gap(f"{e.what}: {e.reason}", code, e.failed, e.locations) for e in entries]
    return sorted(gaps, key=lambda gap: (not gap.failed, -len(gap.locations)))


def _summed(code: str, entries: list[Unchecked]) -> Gap:
    first = max(entries, key=lambda entry: len(entry.locations))
    others = [each for each in entries if each is not first]
    more = sum(len(each.locations) or 1 for each in others)
    rest = sorted(chain.from_iterable(each.locations for each in others), key=in_order)
    text = f"{first.what}: {first.reason}; and {more:,} more like it"
    return Gap(text, code, any(each.failed for each in entries), [*first.locations, *rest])
