"""Assertions for tests of what a model wrote. Each returns the report.

Each fails when the report is not approved, as an incomplete or unverified one is not, and when what
the assertion is about could not be checked at all. Pass a `checker` to choose the settings.
"""

from collections.abc import Sequence
from typing import Any

from sayso import engine
from sayso.core.case import Source, case_from
from sayso.core.report import Report
from sayso.engine import Checker
from sayso.integrations import agent_text

__all__ = ["assert_approved", "assert_code_valid", "assert_grounded", "assert_references_valid"]

__tracebackhide__ = True  # pytest then points at the caller's line.


def assert_grounded(
    answer: str,
    sources: str | Sequence[str | Source],
    *,
    prompt: str | None = None,
    checker: Checker | None = None,
) -> Report:
    """Assert that the sources support the answer."""
    report = _check(answer, checker, sources=_listed(sources), prompt=prompt)
    return _require(report, report.grounding, "No claim was checked against a source.")


def assert_code_valid(
    answer: str, *, language: str | None = None, checker: Checker | None = None
) -> Report:
    """Assert that the code, bare or in a Markdown answer, uses real packages and APIs."""
    report = _check(answer, checker, language=language)
    return _require(report, report.code, "No code was checked.")


def assert_references_valid(
    answer: str, sources: str | Sequence[str | Source] = (), *, checker: Checker | None = None
) -> Report:
    """Assert that the cited works are in the sources or the literature."""
    report = _check(answer, checker, sources=_listed(sources) or None)
    return _require(report, report.citations, "No reference was confirmed.")


def assert_approved(report: Report) -> Report:
    """Assert that a report on any case, such as a project or an agent's log, is approved."""
    return _require(report, report, "")


def _listed(sources: str | Sequence[str | Source]) -> Sequence[str | Source]:
    return [sources] if isinstance(sources, str) else sources


def _check(answer: str, checker: Checker | None, **fields: Any) -> Report:
    if answer is None or (isinstance(answer, str) and not answer.strip()):
        raise AssertionError("The answer is empty.")  # The model's fault, not the test's.
    if checker is None:
        return engine.check(answer, **fields)
    return checker.check(case_from({"response": answer, **fields}))


def _require(report: Report, about: agent_text.HasCoverage | None, otherwise: str) -> Report:
    was_checked = agent_text.was_checked(about)
    if report.ok and was_checked:
        return report
    heading = agent_text.headline(report, about)
    if not was_checked and (report.ok or report.decision == "unverified"):
        heading = f"{heading} {otherwise}".strip()
    raise AssertionError(agent_text.report_text(report, heading))
