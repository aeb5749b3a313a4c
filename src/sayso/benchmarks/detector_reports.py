"""Reads a detector's verdict from a report, and rejects reports from a fallback detector."""

from msgspec.structs import replace

from sayso.benchmarks.records import Candidate, Failure
from sayso.core.cache import Cache
from sayso.core.case import Case, Options
from sayso.core.errors import InputError
from sayso.core.extras import require_extra
from sayso.core.report import Report
from sayso.core.settings import Settings
from sayso.core.severity import serious_findings
from sayso.engine import Checker
from sayso.grounding import detectors
from sayso.llm.models import open_judge

CLAIM_TYPES = frozenset({"unsupported_claim", "contradicted_claim"})


def require_detector(candidate: Candidate, settings: Settings) -> Candidate:
    """Raise if the candidate's detector is unavailable, where a check would fall back on `fast`."""
    name = candidate.detector
    if name and (extra := detectors.EXTRA_OF[detectors.known(name)]):
        require_extra(extra, f"the {name} detector")
    if name == "judge":
        open_judge("the judge detector", settings, Cache(settings.home)).close()
    return replace(candidate, judge_model=settings.llm.judge if name == "judge" else None)


def report_or_failure(report: Report | InputError, detector: str) -> Report | Failure:
    """Return the report, or a failure if it is incomplete or from another detector."""
    if isinstance(report, InputError):
        return Failure(str(report), is_outage=False)
    if failed := next((each for each in report.unchecked if each.failed), None):
        return Failure(f"{failed.what}: {failed.reason}")
    section = report.grounding
    if section and section.support is not None and section.detector != detector:
        return Failure(f"the {detector} detector could not be used")
    return report


def check_summary(checker: Checker, summary: str, source: str, detector: str) -> Report | Failure:
    case = Case(response=summary, sources=[source], options=Options(detector=detector))
    return report_or_failure(checker.check_many([case])[0], detector)


def is_unverified(report: Report) -> bool:
    """Whether too little was checked for the absence of findings to mean anything.

    The decision alone does not show it, since a request for review outranks `unverified`.
    """
    is_unread = bool(report.coverage and report.coverage.unknown and not report.coverage.judged)
    return report.decision == "unverified" or is_unread


def has_claim_finding(report: Report) -> bool:
    return any(finding.type in CLAIM_TYPES for finding in serious_findings(report.findings))
