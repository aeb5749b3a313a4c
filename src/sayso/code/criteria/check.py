"""Checks a case's acceptance criteria, and adds the results to its outcome."""

from msgspec.structs import replace

from sayso.code.criteria.code_units import CodeUnit
from sayso.code.criteria.llm_judge import CriteriaJudge
from sayso.code.criteria.matching import match_criteria
from sayso.code.facts.runs import TestRun
from sayso.code.result import add_to_section, start_of
from sayso.code.rules.missing_requirement import missing_requirement
from sayso.code.unknowns import UNCERTAIN_CRITERION
from sayso.core.case import Case
from sayso.core.claims import Claim, Confirmed, Refuted, Resolution
from sayso.core.code_results import TracedRequirement
from sayso.core.outcome import Outcome


def check_criteria(
    case: Case,
    units: list[CodeUnit],
    tests: list[TestRun],
    judge: CriteriaJudge | None,
    outcome: Outcome,
) -> None:
    requirements, unmet = match_criteria(case.criteria, units, tests)
    if judge:
        requirements, unchecked = judge.decide(units, requirements)
        outcome.unchecked += unchecked
    outcome.findings += missing_requirement(unmet)
    add_to_section(outcome, requirements=tuple(requirements))
    outcome.claims += [_claim(case, each) for each in requirements]
    for status in ("missing", "uncertain"):
        if count := sum(each.status == status for each in requirements):
            subject = "requirement is" if count == 1 else "requirements are"
            outcome.review.append(f"{count} {subject} {status}")


def _claim(case: Case, traced: TracedRequirement) -> Claim:
    results: dict[str, Resolution] = {
        "implemented": Confirmed(traced.reason),
        "missing": Refuted(traced.reason),
        "uncertain": UNCERTAIN_CRITERION.because(traced.reason),
    }
    place = start_of(case)
    for at in traced.code[:1]:
        place = replace(
            place, file=at.file, cell=at.cell, line=at.line, end_line=at.line, snippet=""
        )
    return Claim("criterion", f"the criterion “{traced.text}”", place, results[traced.status])
