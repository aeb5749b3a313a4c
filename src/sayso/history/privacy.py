"""What is kept of an entry."""

from typing import Any

from msgspec.structs import replace

from sayso.catalog import all_rules
from sayso.core.case import Case
from sayso.core.citations import CheckedReference, CitationsSection
from sayso.core.grounding import GroundingSection
from sayso.core.report import CodeSection, Finding, Report, Unchecked
from sayso.history.entry import Entry, Shown

_WITHHELD = "the text is not stored"


def worth_keeping(case: Case, report: Report | None) -> Case:
    """A project or a log may be huge, and a finding carries its own line."""
    faulted = {finding.location.file for finding in report.findings} if report else set()
    is_one = len(case.files) == 1
    files = {name: text for name, text in case.files.items() if is_one or name in faulted}
    return replace(
        case, files=files, context={}, before=None, installed=(), transcript=None, logprobs=None
    )


def without_text(entry: Entry) -> Entry:
    """Only labels, numbers and sayso's own words. A message quotes the text, so it goes."""
    report = entry.report and _bare_report(entry.report)
    failure = entry.failure and entry.failure.partition(":")[0]
    return replace(entry, case=None, left_out=(), shown=Shown(), report=report, failure=failure)


def _bare_report(report: Report) -> Report:
    """Built from what may stay, so that a field added later is left out until it is listed."""
    code, grounding, cited, agent = report.code, report.grounding, report.citations, report.agent
    return Report(
        id=report.id,
        case_id=report.case_id,
        created_at=report.created_at,
        version=report.version,
        duration_ms=report.duration_ms,
        ok=report.ok,
        complete=report.complete,
        score=report.score,
        density=report.density,
        decision=report.decision,
        reasons=(),
        findings=tuple(map(_bare_finding, report.findings)),
        unchecked=tuple(Unchecked("a part", _WITHHELD, item.failed) for item in report.unchecked),
        suppressed=report.suppressed,
        code=code
        and CodeSection(
            lines=code.lines,
            packages=tuple(replace(each, name="", version="") for each in code.packages),
            apis=tuple(replace(each, name="", signature="") for each in code.apis),
            runs=tuple(replace(r, name="", error=None, stdout="", stderr="") for r in code.runs),
            recommendations=tuple(replace(each, actions=()) for each in code.recommendations),
        ),
        grounding=grounding
        and GroundingSection(
            detector=grounding.detector, support=grounding.support, abstained=grounding.abstained
        ),
        citations=cited and replace(cited, summary="", references=_bare_references(cited)),
        agent=agent
        and replace(agent, claims=tuple(replace(c, text="", evidence=None) for c in agent.claims)),
    )


def _bare_references(cited: CitationsSection) -> tuple[CheckedReference, ...]:
    blank: dict[str, Any] = {"label": None, "text": "", "file": None, "title": None, "ids": {}}
    return tuple(replace(each, **blank, kind="") for each in cited.references)


def _bare_finding(finding: Finding) -> Finding:
    rule = all_rules().get(finding.rule)
    return Finding(
        id=finding.id,
        rule=finding.rule,
        type=finding.type,
        severity=finding.severity,
        confidence=finding.confidence,
        method=finding.method,
        message=rule.summary if rule else finding.rule,
        location=replace(finding.location, file=None, snippet=""),
        category=finding.category,
        subtype=finding.subtype,
    )
