"""Turns one run into facts for the rules, unchecked entries and its record in the report."""

import re
import signal
from collections import Counter
from collections.abc import Mapping
from typing import Literal

from sayso.code.execution import examples
from sayso.code.execution.environment_failures import (
    caught_sandbox_error,
    environment_cause,
    timeout_cause,
)
from sayso.code.execution.events import Error, FinishedTest, RunEvents, StartedTest
from sayso.code.execution.static_findings import StaticFindings
from sayso.code.execution.task import RunTask
from sayso.code.facts.runs import RunFailure, TestRun
from sayso.code.taxonomy import subtype_of_error
from sayso.code.unknowns import UNFINISHED_RUN
from sayso.core.claims import Claim, Confirmed, Refuted
from sayso.core.code_results import Run, Subtype, SuiteCounts
from sayso.core.limits import MEGABYTE
from sayso.core.report import Location, Unchecked
from sayso.core.unknowns import OUTAGE
from sayso.sandbox.interface import JobResult, Limit, Limits

Verdict = Literal["passed", "failed", "unchecked"]

_KEPT_CHARACTERS = 4000
_NO_TESTS_FOUND = 5
_STARVED = 9
"""The sandbox waits ten times a limit by the clock for a program that gets no core."""
_SETTINGS = {
    "time": ("`sandbox.seconds`", "`sandbox.suite_seconds`"),
    "memory": ("--memory", "`sandbox.suite_memory`"),
    "disk": ("`sandbox.disk`", "`sandbox.disk`"),
}
"""What raises each limit, for a program and for a suite."""
_INTEGRATION = re.compile(r"integration|e2e|end.to.end", re.IGNORECASE)
_FATAL_SIGNALS = {
    128 + each: each.name for each in signal.Signals if each.name in ("SIGSEGV", "SIGBUS", "SIGFPE")
}
_LACKS_A_TOOL = re.compile(
    r"\bgit\b|\bscm\b|\bvcs\b|compiler|\bgcc\b|\bcargo\b|: not found|Python\.h|does not exist"
    r"|could not resolve|can't resolve|failed to resolve|No module named",
    re.IGNORECASE,
)


class RunVerdict:
    def __init__(
        self,
        task: RunTask,
        limits: Limits,
        result: JobResult,
        events: RunEvents,
        static: StaticFindings,
    ) -> None:
        self.facts: list[RunFailure] = []
        self.unchecked: list[Unchecked] = []
        self.exercises: list[TestRun] = []
        self._task, self._limits, self._result, self._events = task, limits, result, events
        self._static = static
        self._error: str | None = None
        self._counts: Counter[tuple[bool, str]] = Counter()
        self._verdict = self._decide()
        static.compare(task, events, finished=result.stopped_by is None and result.status < 128)
        if task.example and self._verdict != "unchecked":
            about = task.example.description or ""
            self._exercise(task.name, about, self._verdict, events.reached)

    def record(self, sandbox: str) -> Run:
        result, counts = self._result, self._counts
        suites = tuple(
            SuiteCounts(
                kind="integration" if kind else "unit",
                **{each: counts[kind, each] for each in SuiteCounts.__struct_fields__[1:]},
            )
            for kind in sorted({kind for kind, _ in counts})
        )
        return Run(
            kind=self._task.kind,
            name=self._task.name,
            outcome=self._verdict,
            runtime=self._task.runtime,
            sandbox=sandbox,
            exit_status=result.status,
            stopped_by=result.stopped_by,
            error=self._error,
            stdout=_shortened(result.stdout),
            stderr=_shortened(result.stderr),
            seconds=round(result.seconds, 3),
            cpu_seconds=round(result.cpu_seconds, 2),
            peak_memory_mb=round(result.peak_memory / MEGABYTE, 1),
            tests=suites,
            coverage=self._coverage() if suites else None,
        )

    def claims(self) -> list[Claim]:
        """Return a claim for each test or example, and one for the run if its verdict differs."""
        verdicts = [(each.name, each.passed) for each in self.exercises]
        is_covered = verdicts and (self._verdict == "passed" or not all(p for _, p in verdicts))
        if not is_covered and self._verdict != "unchecked":
            verdicts += [(self._task.name, self._verdict == "passed")]
        passed = Confirmed("it ran without a fault", self._task.runtime)
        return [
            Claim("run", name, self._task.anchor, passed if is_passed else Refuted("it fails"))
            for name, is_passed in verdicts
        ]

    def _decide(self) -> Verdict:
        task, result, events = self._task, self._result, self._events
        verdicts = {self._test(test) for test in events.tests}
        if result.stopped_by:
            return self._stopped(result.stopped_by)
        if any(each.code == "EFBIG" for each in events.errors):  # The kernel's limit on one file.
            return self._stopped("disk")
        if result.status == 128 + signal.SIGKILL:
            return self._unchecked("something other than sayso killed it", failed=True)
        if task.kind == "build":
            return self._build()
        if task.kind == "tests" and verdicts - {"skipped"}:
            if "failed" in verdicts:
                return "failed"
            return "passed" if "passed" in verdicts else "unchecked"
        if error := next(iter(events.errors), None):
            return "passed" if self._was_expected(error) else self._crash(error)
        if name := _FATAL_SIGNALS.get(result.status):
            message = "the interpreter crashed"
            return self._crash(Error(kinds=(name,), message=message, frames=events.last_frames))
        if task.kind == "tests":
            broke = result.status not in (0, _NO_TESTS_FOUND)
            return self._unchecked(f"no test ran{self._last_output()}", failed=broke)
        if result.status or (task.calls_function and not events.returned):
            return self._unchecked(f"it exited with status {result.status}{self._last_output()}")
        if task.example and task.example.expected_output is not None:
            return self._compare(task.example.input, task.example.expected_output)
        if reason := caught_sandbox_error(events):
            self._unchecked(reason, f"part of {task.name}")
        return "passed"

    def _unchecked(self, reason: str, what: str | None = None, failed: bool = False) -> Verdict:
        self._add_unchecked(f"the run of {what or self._task.name}", reason, failed)
        return "unchecked"

    def _add_unchecked(self, what: str, reason: str, failed: bool) -> None:
        unknown = OUTAGE if failed else UNFINISHED_RUN
        self.unchecked.append(unknown.entry(what, self._task.anchor, reason=reason))

    def _last_output(self) -> str:
        lines = (self._result.stderr.strip() or self._result.stdout.strip()).splitlines()
        lines = [line for line in lines if "error" in line.lower()] or lines
        return f": {lines[-1].strip()[:200]}" if lines else ""

    def _where(self, error: Error) -> list[Location]:
        """Return the error's locations in checked files, innermost first."""
        scripts, frames = self._task.scripts, reversed(error.frames)
        return list(dict.fromkeys(scripts[at].locate(line) for at, line in frames if at in scripts))

    def _place_of(self, test: FinishedTest | StartedTest | None) -> Location:
        script = test and self._task.scripts.get(test.path)
        return script.locate(test.line) if test and script else self._task.anchor

    def _was_expected(self, error: Error) -> bool:
        expected = self._task.example and self._task.example.expected_output
        named = re.fullmatch(r"(?:raises |throws )?(\w+)(?::.*)?", str(expected), re.IGNORECASE)
        return named is not None and named[1] in error.kinds and named[1] != "object"

    def _crash(self, error: Error, test: FinishedTest | None = None) -> Verdict:
        task = self._task
        self._error = self._error or error.summary
        if self._static.confirm(error, task):
            return "failed"
        places = self._where(error)
        if reason := environment_cause(error, task, self._events):
            line = f" at line {places[0].line}" if places else ""
            return self._unchecked(f"{reason} ({error.summary}{line})", test.name if test else None)
        fallback = self._place_of(test)
        proof = [f"raised under {task.runtime} by {test.name if test else task.name}"]
        proof += [f"called from line {at.line} of {at.file or 'the answer'}" for at in places[1:3]]
        if task.example:
            proof.append(f"the input was {examples.shown(task.example.input)}")
        subtype = subtype_of_error(error.kinds, error.message)
        place = places[0] if places else fallback
        in_test = test and (not places or place.file == fallback.file)
        if test and in_test and subtype in (None, "logic_deviation"):
            proof = [error.summary, *filter(None, map(str.strip, error.message.splitlines()[1:5]))]
            message = f"{test.name} fails"
            fact = RunFailure("failed test", message, place, tuple(proof), "logic_deviation")
        else:
            fact = RunFailure("crash", error.summary, place, tuple(proof), subtype)
        self.facts.append(fact)
        return "failed"

    def _test(self, test: FinishedTest) -> str:
        verdict: str = test.outcome
        if test.outcome == "failed":
            verdict = self._crash(test.error or Error(kinds=("Failed",)), test)
        self._counts[test.marked or bool(_INTEGRATION.search(test.path)), verdict] += 1
        if verdict in ("passed", "failed"):
            # Only pytest tells the lines of each test apart.
            reached = self._events.reached if test.reached is None else test.reached
            self._exercise(test.name, test.name.partition("::")[2], verdict, reached)
        return verdict

    def _exercise(
        self, name: str, about: str, verdict: str, reached: Mapping[str, set[int] | list[int]]
    ) -> None:
        lines = frozenset(
            (script.file, script.row(line).line)
            for path, script in self._task.scripts.items()
            for line in (() if script.is_test else reached.get(path, ()))
        )
        passed = verdict == "passed"
        self.exercises.append(TestRun(name=name, about=about, passed=passed, reached=lines))

    def _stopped(self, limit: Limit) -> Verdict:
        task, limits, result = self._task, self._limits, self._result
        if limit == "preparation":
            reason = "its libraries took too much time or memory to load"
            return self._unchecked(reason, failed=True)
        if limit in ("output", "processes"):
            return self._unchecked(f"it reached the limit `sandbox.{limit}`")
        message = {
            "time": f"it did not finish within {limits.seconds:g} s",
            "memory": f"it used more than {limits.memory} MB",
            "disk": f"it wrote more than {limits.disk} MB",
        }[limit]
        subtype: Subtype = "computational_boundary" if limit == "time" else "physical_constraint"
        error = Error(kinds=(f"the {limit} limit",), frames=self._events.last_frames)
        self._error = message
        if self._static.confirm(error, task, subtype):
            return "failed"
        is_suite = task.kind in ("tests", "build")
        setting = _SETTINGS[limit][is_suite]
        was_idle = result.cpu_seconds < limits.seconds / 2
        if limit == "time" and was_idle and result.seconds > _STARVED * limits.seconds:
            return self._unchecked("the machine was too busy to run it", failed=True)
        place = task.anchor
        if is_suite:
            # Many tests may just need longer, but one that took most of the time hangs.
            test = self._events.running
            if limit != "time" or not test or test.seconds > result.seconds / 2:
                self._add_unchecked(task.name, f"{message}; see {setting}", failed=True)
                return "unchecked"
            message = f"{test.name} did not finish within {limits.seconds:g} s"
            place = self._place_of(test)
        elif limit == "time" and (cause := timeout_cause(task, self._events)):
            return self._unchecked(f"after {limits.seconds:g} s {cause}")
        proof = f"stopped after {result.cpu_seconds:.1f} s of CPU under {task.runtime}"
        place = next(iter(self._where(error)), place)
        self.facts.append(RunFailure("limit", message, place, (proof,), subtype, setting))
        return "failed"

    def _build(self) -> Verdict:
        task, result = self._task, self._result
        if not result.status:
            return "passed"
        output = f"{result.stdout}\n{result.stderr}".strip()
        error = next(iter(self._events.errors), Error(message=output[-_KEPT_CHARACTERS:]))
        lines = [line.strip()[:200] for line in output.splitlines() if line.strip()]
        errors = [line for line in lines if re.search("error", line, re.IGNORECASE)] or lines
        proof = tuple(errors[-3:]) or (f"it exited with status {result.status}",)
        self._error = error.summary if self._events.errors else proof[-1]
        is_typing = re.search(r"error TS(?!2307)\d", output)
        lacks = environment_cause(error, task, RunEvents()) or _LACKS_A_TOOL.search(error.message)
        if lacks and not is_typing:
            return self._unchecked(f"it needs something that is not in the sandbox ({self._error})")
        self.facts.append(RunFailure("failed build", f"{task.name} fails", task.anchor, proof))
        return "failed"

    def _compare(self, given: object, expected: object) -> Verdict:
        task, returned = self._task, self._events.returned
        if task.calls_function and returned:
            if examples.returned_matches(returned, expected):
                return "passed"
            got = f"returned {examples.shown(returned.value)}"
        else:
            source = "\n".join(script.text for script in task.scripts.values())
            if examples.printed_matches(self._result.stdout, expected, source):
                return "passed"
            got = f"printed {examples.shown(self._result.stdout)}"
        if reason := caught_sandbox_error(self._events):
            return self._unchecked(reason)
        self._error = f"it {got}, not {examples.shown(expected)}"
        message = f"wrong output for the input {examples.shown(given)}"
        proof = (f"{task.name} expects {examples.shown(expected)}", f"the code {got}")
        fact = RunFailure("wrong output", message, task.anchor, proof, "logic_deviation")
        self.facts.append(fact)
        return "failed"

    def _coverage(self) -> float | None:
        events, total, covered = self._events, 0, 0
        for path, script in self._task.scripts.items():
            measured = [(line, line) for line in events.measured.get(path, ())]
            for first, last in () if script.is_test else measured or script.statements:
                total += 1
                covered += not events.reached.get(path, set()).isdisjoint(range(first, last + 1))
        return round(covered / total, 4) if total else None


def _shortened(text: str) -> str:
    half = _KEPT_CHARACTERS // 2
    return text if len(text) <= _KEPT_CHARACTERS else f"{text[:half]}\n…\n{text[-half:]}"
