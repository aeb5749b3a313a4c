"""Takes a case through its runs, once the static findings are in."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from sayso.code.analyses.source import is_test_code
from sayso.code.execution.events import read_events
from sayso.code.execution.jest_reports import add_reports
from sayso.code.execution.security_flags import security_flags
from sayso.code.execution.static_findings import StaticFindings
from sayso.code.execution.task import PackageChecks, Planner, RunTask
from sayso.code.execution.verdict import RunVerdict
from sayso.code.facts import Fact
from sayso.code.facts.runs import RunFailure, TestRun
from sayso.code.result import add_to_section, start_of
from sayso.code.rules import RULES
from sayso.code.rules.execution import RULES as RUN_RULES
from sayso.code.unknowns import NOT_RUN
from sayso.core.case import Case
from sayso.core.claims import Claim, Confirmed, Refuted, Unknown, coverage_of
from sayso.core.code_results import Run, SecurityFlag, Withdrawn
from sayso.core.errors import InputError
from sayso.core.outcome import Outcome
from sayso.core.policy import under_half
from sayso.core.report import Finding, Unchecked
from sayso.core.settings import Settings
from sayso.core.unknowns import OUTAGE, unchecked_after
from sayso.input.languages import language_of_file
from sayso.sandbox.interface import Limits, SandboxError
from sayso.sandbox.runner import open_sandbox

_DANGEROUS = {"non_existent_package", "suspicious_package", "security_vulnerability"}
_LANGUAGES = ("Python", "JavaScript", "TypeScript")
_SUITE_ROOM = 4
"""Test runners and bundlers start many threads and write caches."""


class RunResults(Struct, kw_only=True):
    findings: list[Finding]
    """The static ones that still stand, and the new ones."""
    claims: list[Claim] = []
    unchecked: list[Unchecked] = []
    runs: list[Run] = []
    flags: list[SecurityFlag] = []
    withdrawn: list[Withdrawn] = []
    exercises: list[TestRun] = []


class Runner:
    """Thread-safe. Without a sandbox it cannot be made."""

    def __init__(self, settings: Settings, planners: Iterable[Planner]) -> None:
        try:
            self._sandbox = open_sandbox(settings.sandbox.backend)
        except SandboxError as error:
            raise InputError(str(error)) from error
        self._settings = settings
        self._readable = [Path(path).expanduser().resolve() for path in settings.sandbox.readable]
        if absent := [path for path in self._readable if not path.exists()]:
            raise InputError(f"`sandbox.readable` names {absent[0]}, which does not exist")
        self._planners = list(planners)

    def run(self, case: Case, facts: Sequence[Fact], outcome: Outcome) -> list[TestRun]:
        """Run the case, add the results to its outcome, and return the tests that ran."""
        ran = self._run_all(case, facts, outcome)
        outcome.findings = ran.findings
        unknown = (
            Claim("run", entry.what, place, Unknown(entry.code, entry.reason, failed=entry.failed))
            for entry in ran.unchecked
            for place in entry.locations or [start_of(case)]
        )
        runs = [*ran.claims, *unknown]
        outcome.claims = [*_with_withdrawals(outcome.claims, ran.withdrawn), *runs]
        outcome.shortfalls += under_half(coverage_of(runs), "run", "brought to a verdict")
        flags, withdrawn = tuple(ran.flags), tuple(ran.withdrawn)
        add_to_section(outcome, runs=tuple(ran.runs), security_flags=flags, withdrawn=withdrawn)
        return ran.exercises

    def _run_all(self, case: Case, facts: Sequence[Fact], outcome: Outcome) -> RunResults:
        findings, packages = outcome.findings, outcome.sections["code"].packages
        ran = RunResults(findings=findings)
        for finding in findings:
            if finding.severity == "critical" and finding.type in _DANGEROUS:
                reason = f"it was skipped, because of a critical finding: {finding.message}"
                ran.unchecked.append(NOT_RUN.entry("the run", finding.location, reason=reason))
                return ran
        for path in filter(case.context.__contains__, case.unreadable):  # It has a placeholder.
            reason = f"it was skipped, because {path} could not be read"
            ran.unchecked.append(NOT_RUN.entry("the run", reason=reason))
            return ran
        if case.before is not None:
            case = _with_unchanged_tests(case)
        vetting, tasks = PackageChecks(packages, _suspicious_names(facts)), []
        for planner in self._planners:
            plan = planner.plan(case, vetting)
            tasks += plan.tasks
            ran.unchecked += plan.unchecked
            if plan.tasks and case.tests:
                case = replace(case, tests=())  # They are for the first language that runs.
        if not tasks and not ran.unchecked:
            reason = "there is no Python, JavaScript or TypeScript here that can be run"
            ran.unchecked.append(NOT_RUN.entry("the run", reason=reason))
        scripts = {(each.file, each.path): each for task in tasks for each in task.scripts.values()}
        ran.flags = [flag for script in scripts.values() for flag in security_flags(script)]
        static = StaticFindings(findings)
        observed = [fact for task in tasks for fact in self._run(task, static, ran)]
        ran.findings, ran.withdrawn = static.results()
        # Many tests may trip over one fault.
        distinct = {(each.message, each.location): each for each in reversed(observed)}
        ran.findings += [found for rule in RUN_RULES for found in rule(list(distinct.values()))]
        return ran

    def _run(self, task: RunTask, static: StaticFindings, ran: RunResults) -> list[RunFailure]:
        limits = limits_of(self._settings, for_suite=task.kind in ("tests", "build"))
        variables = {**task.job.environment, **self._settings.sandbox.environment}
        readable = [*task.job.readable, *self._readable]
        job = replace(task.job, readable=readable, environment=variables)
        try:
            result = self._sandbox.run(job, limits)
        except SandboxError as error:
            ran.unchecked.append(unchecked_after(error, f"the run of {task.name}", task.anchor))
            return []
        if job.prepares and not result.channel and not result.stopped_by:
            reason = f"{task.runtime} did not start in the sandbox: {result.stderr.strip()[-200:]}"
            what = f"the run of {task.name}"
            ran.unchecked.append(OUTAGE.entry(what, task.anchor, reason=reason))
            return []
        trace = read_events(result)
        add_reports(trace, result)
        judgement = RunVerdict(task, limits, result, trace, static)
        ran.runs.append(judgement.record(self._sandbox.backend.name))
        ran.claims += judgement.claims()
        ran.unchecked += judgement.unchecked
        ran.exercises += judgement.exercises
        return judgement.facts


def limits_of(settings: Settings, for_suite: bool = False) -> Limits:
    table, room = settings.sandbox, _SUITE_ROOM if for_suite else 1
    return Limits(
        memory=max(settings.memory, table.suite_memory if for_suite else 0),
        seconds=max(table.seconds, table.suite_seconds if for_suite else 0),
        cores=table.cores,
        processes=table.processes * room,
        output=table.output * room,
        disk=table.disk * room,
        network=table.network,
    )


def _with_unchanged_tests(case: Case) -> Case:
    """What changed is run, and every test."""
    before = case.before or {}
    unchanged = {path: text for path, text in case.files.items() if before.get(path) == text}
    context = {**case.context, **unchanged}
    tests = {
        path: text
        for path, text in context.items()
        if language_of_file(path) in _LANGUAGES and is_test_code(path, text)
    }
    changed = {path: text for path, text in case.files.items() if path not in context}
    return replace(case, files={**tests, **changed}, context=context)


def _suspicious_names(facts: Sequence[Fact]) -> frozenset[str]:
    """By the rules themselves, so that a project cannot lift this by turning a rule off."""
    rules = [rule for rule in RULES if rule.type == "suspicious_package"]
    flagged = (fact for fact in facts if any(rule([fact]) for rule in rules))
    return frozenset(getattr(getattr(each, "fact", each), "name", "") for each in flagged) - {""}


def _with_withdrawals(claims: Sequence[Claim], withdrawn: Sequence[Withdrawn]) -> list[Claim]:
    """Confirm the claims whose findings a run disproved."""
    gone = {(each.place.file, each.place.cell, each.place.line, each.message) for each in withdrawn}
    return [
        replace(each, result=Confirmed("the line ran without an error"))
        if isinstance(each.result, Refuted)
        and (at := each.location)
        and (at.file, at.cell, at.line, each.result.proof) in gone
        else each
        for each in claims
    ]
