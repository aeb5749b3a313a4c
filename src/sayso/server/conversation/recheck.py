"""Attaches its report to a proxied entry, or asks for a second check."""

from msgspec.structs import replace

from sayso.core.report import Report, Unchecked
from sayso.core.unknowns import NO_SOURCE
from sayso.grounding.unknowns import EMPTY_SOURCES
from sayso.history.entry import HistoryEntry
from sayso.server.conversation.context import entry_to_recheck

_NO_SOURCE_CODES = (NO_SOURCE.code, EMPTY_SOURCES.code)


def finish_or_recheck(entry: HistoryEntry, report: Report) -> HistoryEntry:
    """Return the finished entry, or a pending one to recheck with the conversation's context."""
    if again := entry_to_recheck(entry, report):
        return again
    for note in entry.left_out:
        report = _with_note(report, note)
    return entry.with_report(report)


def _with_note(report: Report, note: Unchecked) -> Report:
    """Give the proxy's reason to the claims that had no source. The counts stay as they are."""
    unchecked = tuple(
        replace(each, code=note.code, reason=note.reason)
        if note.code and each.code in _NO_SOURCE_CODES
        else each
        for each in report.unchecked
    )
    is_unused = unchecked == report.unchecked
    return replace(report, unchecked=(*unchecked, note) if is_unused else unchecked)
