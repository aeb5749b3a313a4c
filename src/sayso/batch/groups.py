"""Splits a batch into groups of lines, each of which is checked and written as a unit."""

import os
from collections.abc import Callable, Iterator, Sequence

import msgspec

from sayso.core import limits
from sayso.core.case import Case
from sayso.core.casefile import BadCase
from sayso.core.errors import SaysoError, internal_error
from sayso.core.report import Report
from sayso.core.settings import Settings
from sayso.engine import Checker

BatchLine = Case | BadCase
LineResult = Report | BadCase
GroupResults = list[tuple[BatchLine, LineResult]]

_MAX_LINES = 64
_MAX_LINES_WITH_RUN = 8
"""A run takes seconds, and an interruption loses the work on unfinished groups."""
_MAX_BYTES = 8 * limits.MEGABYTE


def grouped(lines: Iterator[BatchLine], settings: Settings) -> Iterator[list[BatchLine]]:
    max_lines = _MAX_LINES_WITH_RUN if settings.run else _MAX_LINES
    group: list[BatchLine] = []
    size = 0
    for line in lines:
        try:
            size += len(msgspec.json.encode([line]))
        except RecursionError:
            line = failed(line, "the case is nested too deeply")
        group.append(line)
        if len(group) == max_lines or size > _MAX_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def cases_in(group: Sequence[BatchLine]) -> list[Case]:
    return [line for line in group if isinstance(line, Case)]


def paired(group: Sequence[BatchLine], results: Sequence[LineResult]) -> GroupResults:
    """Pair each line with its result. A bad line is its own result."""
    remaining = iter(results)
    return [(line, next(remaining) if isinstance(line, Case) else line) for line in group]


def failed(line: BatchLine, error: str) -> BadCase:
    """Return the result of a line that could not be checked."""
    name = line.id if isinstance(line, Case) else line.case_id
    return BadCase(None if name is None else str(name), error)


def with_reports(
    finished: GroupResults, change: Callable[[list[tuple[Case, Report]]], list[Report]]
) -> GroupResults:
    """Return the group with its reports passed through `change`."""
    checked = [(a, b) for a, b in finished if isinstance(a, Case) and isinstance(b, Report)]
    changed = iter(change(checked))
    return [(line, next(changed) if isinstance(it, Report) else it) for line, it in finished]


def check_cases(checker: Checker, cases: Sequence[Case]) -> list[LineResult]:
    return [
        result if isinstance(result, Report) else failed(case, str(result))
        for case, result in zip(cases, check_each(checker, cases), strict=True)
    ]


def check_each(checker: Checker, cases: Sequence[Case]) -> Sequence[Report | SaysoError]:
    """Check the cases, so that an internal error fails only the case that caused it."""
    try:
        return checker.check_many(cases)
    except Exception as error:
        if os.environ.get("SAYSO_DEBUG"):
            raise
        if len(cases) == 1:
            return [SaysoError(internal_error(error))]
        return [result for case in cases for result in check_each(checker, [case])]
