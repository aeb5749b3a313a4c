"""OpenTelemetry spans, for a program that has loaded OpenTelemetry itself.

Attributes hold counts, verdicts and the names of rules: never checked text, nor a file's name.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sayso.core.errors import InputError
from sayso.core.report import Report
from sayso.core.version import __version__


@contextmanager
def span(name: str) -> Iterator[Any]:
    """The current span while the block runs, or None."""
    trace: Any = sys.modules.get("opentelemetry.trace")
    if not hasattr(trace, "get_tracer"):
        yield None
        return
    # An exception's message may quote what was checked.
    with trace.get_tracer("sayso", __version__).start_as_current_span(
        f"sayso.{name}", record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            _mark_failed(current, error)
            raise


def describe(current: Any, results: Sequence[Report | InputError]) -> None:
    """Set a span's attributes from the results of a check."""
    if current is None or not current.is_recording():
        return
    reports = [result for result in results if isinstance(result, Report)]
    coverages = [report.coverage for report in reports if report.coverage]
    attributes: dict[str, object] = {
        "cases": len(results),
        "approved": sum(report.ok for report in reports),
        "unverified": sum(report.decision == "unverified" for report in reports),
        "incomplete": sum(not report.complete for report in reports),
        "findings": sum(len(report.findings) for report in reports),
        "unchecked": sum(len(report.unchecked) for report in reports),
        "claims.confirmed": sum(each.confirmed for each in coverages),
        "claims.refuted": sum(each.refuted for each in coverages),
        "claims.unknown": sum(each.unknown for each in coverages),
        "rules": sorted({finding.rule for report in reports for finding in report.findings}),
    }
    match results:
        case [Report() as report]:
            attributes.update(report_id=report.id, decision=report.decision, score=report.score)
        case [InputError() as error]:
            _mark_failed(current, error)
    current.set_attributes({f"sayso.{name}": value for name, value in attributes.items()})


def _mark_failed(current: Any, error: Exception) -> None:
    current.set_attribute("error.type", type(error).__name__)
    current.set_status(sys.modules["opentelemetry.trace"].StatusCode.ERROR)
