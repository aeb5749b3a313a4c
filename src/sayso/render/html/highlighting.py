"""Splits a text into the segments that findings highlight."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sayso.core.case import Case
from sayso.core.report import SEVERITIES, Finding, Report
from sayso.core.text import split_lines
from sayso.core.wording import clipped

_MAX_FILES = 20
_MAX_LINES = 400
_CONTEXT_LINES = 4
_MAX_LINE_LENGTH = 20_000


class Segment(NamedTuple):
    text: str
    severity: str | None
    numbers: list[int]
    """The numbers of the findings that cover it, worst first."""
    ending: list[int]
    """The numbers of the findings that end with it."""


class MarkedLine(NamedTuple):
    number: int
    segments: list[Segment]
    follows_gap: bool


class MarkedText(NamedTuple):
    name: str
    lines: list[MarkedLine]


class _Span(NamedTuple):
    start: int
    end: int
    number: int
    severity: str
    is_last: bool


def marked_texts(case: Case | None, report: Report | None) -> list[MarkedText]:
    if case is None:
        return []
    findings = report.findings if report else ()
    texts: dict[str | None, str] = {None: case.response} if case.response else {}
    texts |= dict(list(case.files.items())[:_MAX_FILES])
    return [MarkedText(file or "Answer", _lines(texts[file], file, findings)) for file in texts]


def _lines(text: str, file: str | None, findings: Sequence[Finding]) -> list[MarkedLine]:
    """Return the lines with findings numbered from 1. A long text keeps only those near one."""
    lines = split_lines(text.removeprefix("\ufeff").rstrip())
    spans = _spans_by_line(lines, file, findings)
    shown: Sequence[int] = range(1, len(lines) + 1)
    if len(lines) > _MAX_LINES:
        near = {at + step for at in spans for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
        shown = [at for at in shown if at in near or (not near and at <= _MAX_LINES)]
    return [
        MarkedLine(at, _segments(lines[at - 1], spans.get(at, [])), at != before + 1)
        for before, at in pairwise([0, *shown[: 5 * _MAX_LINES]])
    ]


def _spans_by_line(
    lines: list[str], file: str | None, findings: Sequence[Finding]
) -> dict[int, list[_Span]]:
    spans = defaultdict(list)
    numbered = sorted(enumerate(findings, 1), key=lambda pair: SEVERITIES.index(pair[1].severity))
    for number, finding in numbered:
        place = finding.location
        if place.file != file or place.cell or place.step:  # Those count lines in their own way.
            continue
        last = min(place.end_line, len(lines))
        for at in range(place.line, last + 1):
            length = len(lines[at - 1])
            start = min(place.column - 1, length) if at == place.line else 0
            end = min(place.end_column - 1, length) if at == place.end_line else length
            spans[at].append(_Span(start, max(start, end), number, finding.severity, at == last))
    return spans


def _segments(line: str, spans: list[_Span]) -> list[Segment]:
    cuts = sorted({0, len(line), *(edge for span in spans for edge in (span.start, span.end))})
    segments = []
    for start, end in pairwise([0, *cuts]):
        covering = [span for span in spans if span.start <= start < end <= span.end]
        ending = sorted(span.number for span in spans if span.is_last and span.end == end)
        text = clipped(line[start:end], _MAX_LINE_LENGTH)
        if text or ending:
            severity = covering[0].severity if covering else None
            segments.append(Segment(text, severity, [span.number for span in covering], ending))
    return segments
