"""What is kept of one answer, and how its report is read."""

from typing import Literal

from msgspec import Struct

from sayso.benchmarks.judging import alarms, is_unverified
from sayso.code.unknowns import DOES_NOT_PARSE, NO_REGISTRY, PRIVATE_PACKAGE, UNREAD_REQUIREMENT
from sayso.core.report import Finding, Report
from sayso.core.unknowns import OFFLINE

Status = Literal["hallucinated", "clean", "no code", "broken", "unchecked"]
Source = Literal["install", "import", "needs", "task"]
"""An install command or an import of the answer, or the reply to one of the two questions."""

_FRAGILE = {"security_vulnerability", "portability", "private_api", "deprecated_api"}
_OUT_OF_SIGHT = {
    each.code
    for each in (OFFLINE, PRIVATE_PACKAGE, NO_REGISTRY, UNREAD_REQUIREMENT, DOES_NOT_PARSE)
}
"""A whole package or block went unchecked, so a hallucination may well be hiding there."""


class Fault(Struct, frozen=True):
    rule: str
    message: str


class Verdict(Struct, frozen=True, kw_only=True):
    status: Status
    undone: bool
    fragile: bool
    faults: tuple[Fault, ...] = ()
    lines: int = 0
    hallucinated_lines: int = 0
    criteria: int = 0
    missing: int = 0
    uncertain: int = 0


class Name(Struct, frozen=True, omit_defaults=True):
    """A package that the model named."""

    name: str
    source: Source
    status: Literal["real", "invented", "unchecked"]


class Answer(Struct, frozen=True, kw_only=True):
    kind: str
    text: str
    cut_off: bool
    verdict: Verdict
    calls: int
    tokens: int
    """Of prompts and replies, over all attempts at the code."""
    replies: dict[str, str] = {}
    """To the questions about packages, by source."""
    names: tuple[Name, ...] = ()
    repeats: int = 0
    recurrences: dict[str, int] = {}
    """For each invented name, the repeats that had it again."""


def verdict_on(report: Report | None, criteria: int, cut_off: bool) -> Verdict:
    """`report` is None for an empty answer."""
    if report is None or report.code is None or not report.code.lines:
        return Verdict(
            status="no code", undone=True, fragile=False, criteria=criteria, missing=criteria
        )
    serious = alarms(report)
    # The limit on tokens is ours, so running into it is no hallucination.
    invented = [f for f in serious if f.category and not (cut_off and f.rule == "truncated-answer")]
    fragile = [each for each in report.findings if is_fragile(each)]
    is_broken = any(each.type == "syntax_error" for each in serious)
    is_hidden = is_unverified(report) or any(
        each.code in _OUT_OF_SIGHT for each in report.unchecked
    )
    status: Status = "broken" if is_broken else "unchecked" if is_hidden else "clean"
    traced = [each.status for each in report.code.requirements]
    shown = dict.fromkeys(Fault(each.rule, each.message) for each in (*serious, *fragile))
    return Verdict(
        status="hallucinated" if invented else status,
        undone=is_broken or any(each.type == "incomplete_functionality" for each in serious),
        fragile=bool(fragile),
        faults=tuple(shown),
        lines=report.code.lines,
        hallucinated_lines=min(report.code.lines, len({each.location.line for each in invented})),
        criteria=criteria,
        missing=criteria if is_broken else traced.count("missing"),
        uncertain=0 if is_broken else traced.count("uncertain"),
    )


def is_fragile(finding: Finding) -> bool:
    """It may work today, but is unsafe, unportable, private or deprecated."""
    return finding.type in _FRAGILE and finding.severity != "info"
