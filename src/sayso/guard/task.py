"""One task: its objective, and the tools through which it acts."""

import json
import os
import shlex
import time
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, Self, get_args

from msgspec import Struct

from sayso.agents.markers import EvidenceMarker
from sayso.core.errors import InputError
from sayso.core.text import decode
from sayso.guard import drift, tools
from sayso.guard.alerts import Alert, AlertKind, Level
from sayso.guard.context import GuardContext
from sayso.guard.errors import Paused, Refused, Stopped
from sayso.guard.injection import screen
from sayso.guard.journal import Journal
from sayso.guard.ledger import now
from sayso.guard.memory import Memory
from sayso.guard.reporting import final_report
from sayso.guard.sanitiser import Sanitised
from sayso.guard.scope import ResolvedScope, Scope

ChangeKind = Literal["clarification", "expansion", "restriction", "correction"]
State = Literal["running", "paused", "ended"]


class Result(Struct, frozen=True):
    """What to hand the model: the screened text, and a marker that it may cite."""

    text: str
    marker: str
    exit_code: int | None = None


class Task:
    """Made by `Guard.task`. Its methods raise Refused, Paused or Stopped before they act."""

    def __init__(
        self, context: GuardContext, number: int, objective: str, scope: Scope, strict: bool
    ) -> None:
        self._context, self._number, self._strict = context, number, strict
        self._objective = self._prompt = objective
        self._scope = ResolvedScope(scope, context.ledger.path)
        self._deadline = None if scope.seconds is None else time.monotonic() + scope.seconds
        self._journal = Journal(context, number)
        self._memory = Memory()
        self._drift = drift.Drift(objective, context.embedder)
        self._state: State = "running"
        self._why = ""
        self._is_warned = False
        self._journal.note(
            "objective",
            objective=objective,
            digest=self._journal.digest(objective),
            paths=list(map(str, self._scope.roots)),
            operations=sorted(self._scope.operations),
            depth=scope.depth,
            seconds=scope.seconds,
            strict=strict,
        )

    @property
    def number(self) -> int:
        """The N of `[Task #N]`."""
        return self._number

    @property
    def objective(self) -> str:
        return self._objective

    @property
    def state(self) -> State:
        return self._state

    @property
    def memory(self) -> MutableMapping[str, Any]:
        return self._memory

    def read(self, path: str | os.PathLike[str], lines: tuple[int, int] | None = None) -> Result:
        """A text file, or its lines from the first number to the second, counted from 1."""
        with self._permission("read", os.fspath(path)):
            real = self._scope.check_path(path)
        if lines and not 1 <= lines[0] <= lines[1]:
            raise InputError(f"lines {lines[0]}-{lines[1]} are not a range counted from 1")
        shown = self._scope.shown(real)
        with self._journal.attempting("read", path=shown):
            data = tools.read_file(real)
            every = decode(data, shown).splitlines(keepends=True)
            first, last = (lines[0], min(lines[1], len(every))) if lines else (1, len(every))
            if lines and first > last:
                raise InputError(f"{shown} ends at line {len(every)}")
        text = "".join(every[first - 1 : last])
        fields = {"Content Hash": self._journal.digest(text if lines else data)}
        marker = EvidenceMarker("read", shown, fields, f"{min(first, last)}-{last}")
        return self._result(marker, text, path=shown)

    def write(self, path: str | os.PathLike[str], text: str) -> Result:
        with self._permission("write", f"{os.fspath(path)}\n{text}"):
            real = self._scope.check_path(path)
        shown = self._scope.shown(real)
        with self._journal.attempting("write", path=shown):
            tools.write_file(real, data := text.encode())
        digest, size = self._journal.digest(data), str(len(data))
        fields = {"Content Hash": digest, "Timestamp": now(), "Bytes Written": size}
        return self._result(EvidenceMarker("write", shown, fields), "", path=shown, content=text)

    def run(self, command: Sequence[str]) -> Result:
        """A program and its arguments, run with no shell in the scope's first folder."""
        if isinstance(command, str) or not command:
            raise InputError("a command is a list: the program, then its arguments")
        words = list(map(os.fspath, command))
        line = shlex.join(words)
        with self._permission("run", line):
            self._scope.check_arguments(words[1:])
        started = time.monotonic()
        with self._journal.attempting("command", command=line):
            left = None if self._deadline is None else self._deadline - started
            code, data = tools.run_program(words, self._scope.folder, left)
        digest = self._journal.digest(data)
        fields = {"Exit Code": str(code), "Duration": _since(started), "Output Hash": digest}
        output = data.decode(errors="replace")
        marker = EvidenceMarker("command", line, fields)
        return self._result(marker, output, command=line, exit_code=code)

    def call(
        self, tool: str, function: Callable[..., object], arguments: Mapping[str, Any]
    ) -> Result:
        """An MCP tool or any other: `function(**arguments)`, whose result is turned into text."""
        given = json.dumps(dict(arguments), default=repr, ensure_ascii=False)
        with self._permission("call", f"{tool} {given}"):
            started = time.monotonic()
        with self._journal.attempting("mcp", tool=tool, input=dict(arguments)):
            output, is_error = tools.call_function(function, arguments)
        digest = self._journal.digest(output)
        fields = {"Input": given, "Output Hash": digest, "Duration": _since(started)}
        data = {"tool": tool, "input": dict(arguments)} | ({"error": output} if is_error else {})
        return self._result(EvidenceMarker("mcp", tool, fields), output, **data)

    def screen(self, text: str, source: str = "a document") -> str:
        """Screen outside text for prompt injection. Tool results are screened already."""
        self._require_running()
        found = screen(text)
        if found.level is None:
            return text
        message = f"{source} holds {' and '.join(found.kinds)}"
        if found.level == "critical":
            self._stop("injection", message)
        self._alert("injection", found.level, message)
        if found.level == "high":
            raise Refused(f"blocked: {message}")
        return found.text

    def observe(self, text: str) -> float:
        """Count what the model says as part of its work. Returns the similarity, from 0 to 1."""
        self._require_running()
        return self._act_on(self._drift.after(text))

    def change_prompt(self, prompt: str, *, kind: ChangeKind, reason: str, approver: str) -> float:
        """Log a change, and return its similarity. The objective stays as it was."""
        if kind not in get_args(ChangeKind):
            raise InputError(f"a change is one of {', '.join(get_args(ChangeKind))}, not `{kind}`")
        if not (prompt.strip() and reason.strip() and approver.strip()):
            raise InputError("a change needs a prompt, a reason and an approver")
        self._require_running()
        similarity = self._drift.of_prompt(prompt)
        change = {"before": self._prompt, "after": prompt, "reason": reason, "approver": approver}
        self._journal.note("change", type=kind, **change, similarity=round(similarity, 3))
        self._prompt = prompt
        self._drift.widen(prompt)
        return self._act_on(similarity)

    def resume(self, approver: str) -> None:
        """Let a paused task go on. Its drift is measured afresh."""
        if self._state != "paused" or not approver.strip():
            raise InputError("only a paused task can be resumed, and it takes an approver")
        self._journal.note("resume", approver=approver)
        self._drift.restart()
        self._state = "running"

    def finish(self, report: str) -> Sanitised:
        """Sanitise the report, record it, and end the task."""
        self._require_running()
        final = final_report(report, self._journal, self._context, self._number, self._strict)
        self._end("it finished")
        return final

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._end("it raised an error" if error else "it was closed")

    @contextmanager
    def _permission(self, operation: str, what: str) -> Iterator[None]:
        """Check an operation, with the body's own checks. A refusal is recorded and raised."""
        self._require_running()
        try:
            if operation not in self._scope.operations:
                raise Refused(f"the task may not {operation}")
            if self._strict and operation in ("write", "run"):
                raise Refused(f"a strict task may not {operation}")
            yield
        except Refused as refusal:
            self._journal.note("refusal", operation=operation, reason=str(refusal))
            raise
        self.observe(what)

    def _result(self, marker: EvidenceMarker, output: str, **data: Any) -> Result:
        written = self._journal.step(marker, output=output, **data)
        return Result(self.screen(output, marker.subject), written, data.get("exit_code"))

    def _require_running(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            self._end("its time ran out")
        if self._state == "ended":
            raise Stopped(f"task #{self._number} has ended: {self._why}")
        if self._state == "paused":
            raise Paused(f"task #{self._number} is paused: {self._why}")

    def _act_on(self, similarity: float) -> float:
        message = f"the work is {similarity:.0%} similar to the objective"
        if similarity < drift.STOP:
            self._stop("drift", message)
        if similarity < drift.PAUSE:
            self._state, self._why = "paused", message
            self._alert("drift", "high", message)
            self._require_running()
        if similarity < drift.WARN and not self._is_warned:
            self._alert("drift", "medium", message)
        self._is_warned = similarity < drift.WARN
        return similarity

    def _stop(self, kind: AlertKind, message: str) -> None:
        try:
            self._alert(kind, "critical", message)
        finally:  # Even if the callback raises.
            self._end(message)
        self._require_running()

    def _alert(self, kind: AlertKind, level: Level, message: str) -> None:
        self._context.alert(Alert(kind, level, message, self._number))

    def _end(self, why: str) -> None:
        if self._state != "ended":
            self._state, self._why = "ended", why
            self._memory.wipe()
            self._journal.note("end", reason=why)
            self._journal.forget()


def _since(started: float) -> str:
    return f"{round(1000 * (time.monotonic() - started))}ms"
