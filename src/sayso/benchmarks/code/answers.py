"""The stored outcome of one answer, and how it is derived from the report."""

from typing import Literal

from msgspec import Struct

from sayso.benchmarks.detector_reports import is_unverified
from sayso.benchmarks.records import BenchmarkRun
from sayso.code.unknowns import DOES_NOT_PARSE, NO_REGISTRY, PRIVATE_PACKAGE, UNREAD_REQUIREMENT
from sayso.core.report import Finding, Report
from sayso.core.severity import serious_findings
from sayso.core.unknowns import OFFLINE

Status = Literal["hallucinated", "clean", "no code", "broken", "unchecked"]
MentionSource = Literal["install", "import", "needs", "task"]
"""Where a package was named: an install command, an import, or one of the two follow-up replies."""

_FRAGILE = {"security_vulnerability", "portability", "private_api", "deprecated_api"}
_UNCHECKED_CODES = {
    each.code
    for each in (OFFLINE, PRIVATE_PACKAGE, NO_REGISTRY, UNREAD_REQUIREMENT, DOES_NOT_PARSE)
}
"""With these, a whole package or block went unchecked and may hide a hallucination."""


class FindingSummary(Struct, frozen=True):
    rule: str
    message: str


class Grade(Struct, frozen=True, kw_only=True):
    """The judgement of one answer, derived from its report."""

    status: Status
    undone: bool
    fragile: bool
    faults: tuple[FindingSummary, ...] = ()
    lines: int = 0
    hallucinated_lines: int = 0
    criteria: int = 0
    missing: int = 0
    uncertain: int = 0


class PackageMention(Struct, frozen=True, omit_defaults=True):
    """A package that the model named."""

    name: str
    source: MentionSource
    status: Literal["real", "invented", "unchecked"]


class CodeOutcome(Struct, frozen=True, kw_only=True):
    kind: str
    text: str
    cut_off: bool
    verdict: Grade
    calls: int
    tokens: int
    """Prompt and reply tokens, over all attempts."""
    replies: dict[str, str] = {}
    """The replies to the follow-up questions, by source."""
    names: tuple[PackageMention, ...] = ()
    repeats: int = 0
    recurrences: dict[str, int] = {}
    """For each invented name, the number of repeats that named it again."""


CodeRun = BenchmarkRun[CodeOutcome]


def grade(report: Report | None, criteria: int, cut_off: bool) -> Grade:
    """Grade an answer by its report, which is None for an empty answer."""
    if report is None or report.code is None or not report.code.lines:
        return Grade(
            status="no code", undone=True, fragile=False, criteria=criteria, missing=criteria
        )
    serious = serious_findings(report.findings)
    # We set the token limit, so truncation is not a hallucination.
    invented = [f for f in serious if f.category and not (cut_off and f.rule == "truncated-answer")]
    fragile = [each for each in report.findings if is_fragile(each)]
    is_broken = any(each.type == "syntax_error" for each in serious)
    codes = {each.code for each in report.unchecked}
    is_unchecked = is_unverified(report) or codes & _UNCHECKED_CODES
    status: Status = "broken" if is_broken else "unchecked" if is_unchecked else "clean"
    statuses = [each.status for each in report.code.requirements]
    shown = dict.fromkeys(FindingSummary(each.rule, each.message) for each in (*serious, *fragile))
    return Grade(
        status="hallucinated" if invented else status,
        undone=is_broken or any(each.type == "incomplete_functionality" for each in serious),
        fragile=bool(fragile),
        faults=tuple(shown),
        lines=report.code.lines,
        hallucinated_lines=min(report.code.lines, len({each.location.line for each in invented})),
        criteria=criteria,
        missing=criteria if is_broken else statuses.count("missing"),
        uncertain=0 if is_broken else statuses.count("uncertain"),
    )


def is_fragile(finding: Finding) -> bool:
    """Whether the finding is about unsafe, unportable, private or deprecated code."""
    return finding.type in _FRAGILE and finding.severity != "info"
