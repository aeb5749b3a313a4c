"""A report as plain text for an agent or a test, which never shows unchecked work as a pass."""

from collections.abc import Sequence
from typing import Protocol

from sayso.core.coverage import Coverage
from sayso.core.report import CodeSection, Finding, Report, Unchecked
from sayso.core.severity import worst_first
from sayso.core.wording import clipped
from sayso.render.coverage import coverage_line
from sayso.render.not_checked import unchecked_lines
from sayso.render.text import place_of, plain, summary_of, tally

_MAX_ITEMS = 20
_MAX_LINE_LENGTH = 400


class HasCoverage(Protocol):
    """A report, or one of its sections."""

    @property
    def coverage(self) -> Coverage | None: ...


def was_checked(part: HasCoverage | None) -> bool:
    """Whether anything in a report, or in one of its sections, was confirmed or refuted.

    Code that uses no API makes no claim, but its syntax and its names were still checked.
    """
    if part is None or part.coverage is None:
        return False
    if isinstance(part, CodeSection) and not part.coverage.total:
        return part.lines > 0
    if isinstance(part, Report) and (part.findings or was_checked(part.code)):
        return True
    return part.coverage.judged > 0


def headline(report: Report, about: HasCoverage | None) -> str:
    """Return the verdict in one line. `about` is the report or the section that was asked about."""
    if report.decision == "incomplete":
        return f"Incomplete, which is not a pass: {tally(report)}, but a source of truth failed."
    if report.decision == "unverified":
        enough = " enough" if report.coverage and report.coverage.judged else ""
        why = "; ".join(report.reasons)
        return _line(f"Not checked{enough}, which is not a pass. Unverified: {why}.")
    if not report.ok:
        return f"Failed: {tally(report)}."
    if not was_checked(about):
        return "Not checked, which is not a pass."
    if report.unchecked:
        return f"Partly checked: {tally(report)} in the part that was."
    return f"Passed{' with warnings' if report.findings else ''}: {tally(report)}."


def report_text(report: Report, heading: str) -> str:
    summary = "\n".join([*summary_of(report), coverage_line(report)]).strip()
    blocks = (heading, findings_text(report.findings), unchecked_text(report.unchecked), summary)
    return "\n\n".join(filter(None, blocks))


def findings_text(findings: Sequence[Finding], *, placed: bool = True) -> str:
    """List the findings, worst first. `placed` is false if the reader never saw the text."""
    ranked = worst_first(findings)
    return "\n".join(_capped([_finding_text(finding, placed) for finding in ranked]))


def unchecked_text(unchecked: Sequence[Unchecked], *, placed: bool = True) -> str:
    rows = list(map(_line, unchecked_lines(unchecked, "- ", placed=placed)))
    return "\n".join(["Not checked:", *rows]) if rows else ""


def full_unchecked_text(unchecked: Sequence[Unchecked]) -> str:
    """List every unchecked entry without merging any, so that each package is named."""
    ranked = sorted(unchecked, key=lambda entry: not entry.failed)
    rows = ["\n".join(map(_line, unchecked_lines([entry], "- ", placed=False))) for entry in ranked]
    return "\n".join(["Not checked:", *_capped(rows)]) if rows else ""


def _finding_text(finding: Finding, placed: bool) -> str:
    place = f" at {place_of(finding.location)}" if placed else ""
    snippet = finding.location.snippet.strip()
    rows = [
        f"- {finding.severity}[{finding.rule}]{place}: {finding.message}",
        *([f"  > {snippet}"] if snippet and (placed or finding.location.step) else []),
        *(f"  {evidence}" for evidence in finding.evidence),
        *([f"  Fix: {finding.suggestion}"] if finding.suggestion else []),
    ]
    return "\n".join(map(_line, rows))


def _capped(items: list[str]) -> list[str]:
    rest = len(items) - _MAX_ITEMS
    return [*items[:_MAX_ITEMS], f"- and {rest:,} more"] if rest > 0 else items


def _line(text: str) -> str:
    return plain(clipped(text, _MAX_LINE_LENGTH))
