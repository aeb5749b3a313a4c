"""The events that a check produces."""

import time
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import msgspec

from sayso.core.ids import new_id, seconds_of
from sayso.core.report import Finding, Report
from sayso.core.settings import Settings
from sayso.core.severity import is_serious, serious_findings
from sayso.history.categories import subject_of
from sayso.history.entry import HistoryEntry
from sayso.history.status import judged_subjects

_INVENTED_PACKAGE = "CODE.VALIDATION.PACKAGE_HALLUCINATION_DETECTED"
_VULNERABILITY = "GATE.SECURITY_SCAN.CRITICAL_VULNERABILITY_FOUND"
_BY_TYPE = {
    "non_existent_package": _INVENTED_PACKAGE,
    "fabricated_reference": "PROSE.VALIDATION.FABRICATED_REFERENCE_DETECTED",
    "contradicted_claim": "PROSE.VALIDATION.CONTRADICTION_DETECTED",
}


def event_names(report: Report | None) -> Iterator[str]:
    if report is None:
        yield "CHECK.INCOMPLETE"
        return
    serious = serious_findings(report.findings)
    is_verified = report.complete and report.decision != "unverified"
    for prefix in dict.fromkeys(map(_event_prefix, judged_subjects(report))):
        if not any(_event_prefix(subject_of(finding)) == prefix for finding in serious):
            yield from [f"{prefix}.VALIDATED.SUCCESS"] if is_verified else []
        elif report.decision == "auto_rejected":
            yield f"{prefix}.VALIDATION.FAILED"
        elif report.ok:
            yield f"{prefix}.VALIDATED.WARNING"
    if report.decision == "human_review_required":
        yield "GATE.REVIEW_REQUESTED"
    if report.decision == "unverified":
        yield "CHECK.UNVERIFIED"
    yield from dict.fromkeys(filter(None, map(_event_of_finding, serious)))
    if report.code and report.code.confidence and report.code.confidence.low:
        yield "CODE.GENERATED.LOW_CONFIDENCE"
    if report.grounding and any(claim.status == "doubtful" for claim in report.grounding.claims):
        yield "PROSE.GENERATED.LOW_CONFIDENCE"
    if not report.complete:
        yield "CHECK.INCOMPLETE"


def event_data(entry: HistoryEntry) -> dict[str, Any]:
    """Return an event's payload, without the checked text: a webhook may publish it."""
    data: dict[str, Any] = {"case_id": entry.case_id, **msgspec.structs.asdict(entry.labels)}
    if not (report := entry.report):
        return data
    rules = sorted({finding.rule for finding in report.findings if is_serious(finding)})
    data |= {"decision": report.decision, "score": report.score, "coverage": report.coverage}
    return data | {"rules": rules}


def event_row(
    name: str, data: dict[str, Any], settings: Settings, about: str | None = None
) -> dict[str, Any]:
    is_sent = settings.webhook_url and any(
        fnmatchcase(name, pattern.upper()) for pattern in settings.webhook_events
    )
    return {
        "id": new_id(seconds_of(about) if about else None),
        "interaction_id": about,
        "name": name,
        "data": msgspec.json.encode(data).decode(),
        "once": None,
        "delivery": "pending" if is_sent else None,
        "attempts": 0,
        "due_at": time.time() if is_sent else None,
    }


def _event_prefix(subject: str) -> str:
    return "CODE" if subject == "code" else "PROSE"


def _event_of_finding(finding: Finding) -> str | None:
    if finding.type == "security_vulnerability" and finding.severity == "critical":
        return _VULNERABILITY
    return _BY_TYPE.get(finding.type)
