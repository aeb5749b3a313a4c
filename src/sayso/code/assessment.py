"""What follows the static check of a case: its risk, its runs and its requirements."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sayso.code.coverage.reconcile import with_withdrawals
from sayso.code.facts.runs import TestRun
from sayso.code.language import LanguageResult
from sayso.code.risk.frequency import ApiIndex, listed, load_index
from sayso.code.risk.risk import risk_of
from sayso.code.taxonomy import classified
from sayso.code.unknowns import NOT_RUN, UNCERTAIN_CRITERION, UNUSED_INPUT
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.claims import Claim, Confirmed, Refuted, Resolution, Unknown, coverage_of
from sayso.core.code_results import TracedRequirement
from sayso.core.errors import InputError
from sayso.core.outcome import Outcome
from sayso.core.policy import under_half
from sayso.core.report import CodeSection, Location
from sayso.core.settings import Settings

if TYPE_CHECKING:
    from sayso.code.criteria.llm_judge import SecondOpinion
    from sayso.code.execution.runner import Runner


class Assessor:
    """Each part is imported on first use, so that a plain check pays for none."""

    def __init__(
        self, settings: Settings, cache: Cache, check_strictly: Callable[[Case], Outcome]
    ) -> None:
        self._settings = settings
        self._check_strictly = check_strictly
        self._runner: Runner | None = None
        if settings.run:
            from sayso.code.execution import runner

            self._runner = runner.Runner(settings, cache)
        self._second_opinion: SecondOpinion | None = None
        if settings.llm.trace_criteria:
            from sayso.code.criteria import llm_judge
            from sayso.llm.models import open_judge

            model = open_judge("`llm.trace_criteria`", settings, cache)
            self._second_opinion = llm_judge.SecondOpinion(model, settings.llm.source_limit)

    def close(self) -> None:
        if self._second_opinion:
            self._second_opinion.close()

    def assess(
        self, case: Case, inspections: Sequence[LanguageResult], outcome: Outcome
    ) -> Outcome:
        if "code" in outcome.sections or case.criteria:
            outcome.sections.setdefault("code", CodeSection(lines=0))
            self._weigh_risk(case, inspections, outcome)
            exercises = self._run(case, inspections, outcome)
            if case.criteria:
                _trace(case, exercises, self._second_opinion, outcome)
        else:
            given = (name for name in ("tests", "logprobs") if getattr(case, name))
            outcome.unchecked += [
                UNUSED_INPUT.entry(f"the {name}", reason="there is no code") for name in given
            ]
            if self._runner:
                outcome.shortfalls.append("there is no code that can be run")
        outcome.findings = list(map(classified, outcome.findings))
        outcome.review += self._critical_changes(case)
        return outcome

    @cached_property
    def _index(self) -> ApiIndex | None:
        return load_index(self._settings)

    def _weigh_risk(
        self, case: Case, inspections: Sequence[LanguageResult], outcome: Outcome
    ) -> None:
        uses = [use for each in inspections for use in each.apis]
        apis, confidence = listed(uses, self._index if uses else None), None
        if case.logprobs:
            from sayso.code.risk.measure import measure

            confidence, unchecked = measure(case, uses)
            outcome.unchecked += unchecked
        risk = risk_of(confidence, apis)
        _record(outcome, apis=apis, confidence=confidence, risk=risk)
        if risk.level in ("medium", "high") and not self._settings.strict:
            strictly = self._check_strictly(case)
            outcome.findings, outcome.strict = strictly.findings, True
            outcome.claims = strictly.claims
            outcome.unchecked = list(dict.fromkeys([*outcome.unchecked, *strictly.unchecked]))
        if risk.level == "high":
            outcome.review.append(f"the risk is high: {'; '.join(risk.reasons)}")

    def _run(
        self, case: Case, inspections: Sequence[LanguageResult], outcome: Outcome
    ) -> list[TestRun]:
        if not self._runner:
            if case.tests:
                entry = NOT_RUN.entry(
                    "the tests", _start_of(case), reason="code is run only with --run"
                )
                outcome.unchecked.append(entry)
            return []
        facts = [fact for each in inspections for fact in each.facts]
        ran = self._runner.run(case, outcome.findings, facts, outcome.sections["code"].packages)
        outcome.findings = ran.findings
        unknown = (
            Claim("run", entry.what, place, Unknown(entry.code, entry.reason, failed=entry.failed))
            for entry in ran.unchecked
            for place in entry.locations or [_start_of(case)]
        )
        runs = [*ran.claims, *unknown]
        outcome.claims = [*with_withdrawals(outcome.claims, ran.withdrawn), *runs]
        outcome.shortfalls += under_half(coverage_of(runs), "run", "brought to a verdict")
        _record(
            outcome,
            runs=tuple(ran.runs),
            security_flags=tuple(ran.flags),
            withdrawn=tuple(ran.withdrawn),
        )
        return ran.exercises

    def _critical_changes(self, case: Case) -> Iterator[str]:
        if not self._settings.critical_paths:
            return
        from pathspec import GitIgnoreSpec

        try:
            critical = GitIgnoreSpec.from_lines(self._settings.critical_paths)
        except ValueError as error:
            raise InputError(f"`critical_paths` is not valid: {error}") from error
        before = case.before or {}
        changed = [
            p for p, text in case.files.items() if before.get(p) != text and critical.match_file(p)
        ]
        if changed:
            more = f" and {len(changed) - 1} more" if changed[1:] else ""
            yield f"a critical path holds {changed[0]}{more}"


def _trace(
    case: Case, exercises: list[TestRun], model: "SecondOpinion | None", outcome: Outcome
) -> None:
    from sayso.code.criteria.matching import trace
    from sayso.code.rules.missing_requirement import missing_requirement

    tracing = trace(case, exercises)
    if model:
        tracing.requirements, unchecked = model.settle(case, tracing.requirements)
        outcome.unchecked += unchecked
    outcome.findings += missing_requirement(tracing.unmet)
    _record(outcome, requirements=tuple(tracing.requirements))
    outcome.claims += [_criterion(case, each) for each in tracing.requirements]
    for status in ("missing", "uncertain"):
        if count := sum(each.status == status for each in tracing.requirements):
            outcome.review.append(
                f"{count} {'requirement is' if count == 1 else 'requirements are'} {status}"
            )


def _criterion(case: Case, traced: TracedRequirement) -> Claim:
    results: dict[str, Resolution] = {
        "implemented": Confirmed(traced.reason),
        "missing": Refuted(traced.reason),
        "uncertain": UNCERTAIN_CRITERION.because(traced.reason),
    }
    place = _start_of(case)
    for at in traced.code[:1]:
        place = replace(
            place, file=at.file, cell=at.cell, line=at.line, end_line=at.line, snippet=""
        )
    return Claim("criterion", f"the criterion “{traced.text}”", place, results[traced.status])


def _start_of(case: Case) -> Location:
    """The place of a claim that has no line of its own."""
    file = None if case.response else next(iter(case.files), None)
    return Location(file=file, line=1, column=1, end_line=1, end_column=1, snippet="")


def _record(outcome: Outcome, **results: object) -> None:
    outcome.sections["code"] = replace(outcome.sections["code"], **results)
