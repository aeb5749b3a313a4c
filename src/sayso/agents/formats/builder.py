"""Builds a transcript: numbers the events, and joins results to their calls."""

import re

from sayso.agents import unknowns
from sayso.agents.events import (
    AgentMessage,
    ContextMessage,
    LoggedCall,
    LogOrigin,
    Transcript,
    UnreadPart,
    UserMessage,
)
from sayso.agents.loose_json import Row, decoded, text_of
from sayso.core.claims import Unknown

_EXIT_CODE = re.compile(
    r"\A(?:Error: )?Exit code:? (-?\d{1,4})\b|^(?:Process exited with code|Exit Code:) (-?\d{1,4})$"
    r"|<(?:exit_code|returncode)>(-?\d{1,4})</|\[(?:The c|C)ommand \w+ with exit code (-?\d{1,4})",
    re.MULTILINE,
)
_EDGE = 300
_MAX_UNREAD = 20
_LEFT_RUNNING = re.compile(
    r"(?:running in background with ID:|Process running with session ID) ([\w-]+)"
)
_HANDLES = ("bash_id", "shell_id", "task_id", "session_id")


class TranscriptBuilder:
    """Collects the events that a format's reader finds. Values may be of any type."""

    def __init__(self, format: str) -> None:
        self.transcript = Transcript(format)
        self.origin = LogOrigin()
        self._calls: dict[str, LoggedCall] = {}
        self._running: dict[str, LoggedCall] = {}

    def prompt(self, content: object) -> None:
        if text := text_of(content).strip():
            self.transcript.events.append(UserMessage(self._next_step, text))

    def context(self, content: object, *, replaces_history: bool = False) -> None:
        if text := text_of(content):
            self.transcript.events.append(ContextMessage(self._next_step, text, replaces_history))

    def say(self, content: object) -> None:
        text = text_of(content).strip()
        last = self.transcript.events[-1] if self.transcript.events else None
        # Several formats repeat the last message in a closing row.
        if text and not (isinstance(last, AgentMessage) and last.text == text):
            self.transcript.events.append(AgentMessage(self._next_step, text, self.origin))

    def call(
        self, id: object, tool: object, arguments: object, parent: object = None
    ) -> LoggedCall:
        if not tool:
            self.unread("calls that name no tool")
        started_by = self._calls.get(str(parent)) if parent else None
        call = LoggedCall(self._next_step, str(tool), _arguments_of(arguments), parent=started_by)
        self._calls[str(id)] = call
        self.transcript.events.append(call)
        return call

    def result(
        self, id: object, content: object, *, error: object = False, exit_code: object = None
    ) -> None:
        call = self._calls.get(str(id))
        if call is None:
            # Its call was lost, but the agent saw this all the same.
            self.context(content)
            self.unread("results whose calls were not found", id)
            return
        call.output = output = text_of(content)
        call.error, call.finished = error is True, True
        call.exit_code = exit_code if isinstance(exit_code, int) else _exit_code_in(output)
        handles = (str(call.arguments[key]) for key in _HANDLES if key in call.arguments)
        if started := self._running.get(next(handles, "")):
            # A background command's output belongs to the step that started it.
            if "kill" not in call.tool.lower():
                started.output += "\n" + output
                started.exit_code, started.finished = call.exit_code, call.exit_code is not None
        elif left := _LEFT_RUNNING.search(output, 0, _EDGE):
            call.finished = False
            self._running[left[1]] = call

    def unread(self, what: str, mark: object = "", why: Unknown = unknowns.UNREAD_RECORD) -> None:
        """Note the first part of each kind that may hold a step and was not read."""
        alike = [each.what for each in self.transcript.unread if each.why.failed == why.failed]
        what = text_of(what[:80])
        if what not in alike and len(alike) < _MAX_UNREAD:
            self.transcript.unread.append(UnreadPart(what, why, self.origin, text_of(mark)[:80]))
            self.transcript.partial |= why.failed

    def exited(self, handle: str, exit_code: int) -> None:
        """Record the exit status of a background command."""
        if started := self._running.get(handle):
            started.exit_code, started.finished = exit_code, True

    @property
    def _next_step(self) -> int:
        return len(self.transcript.events) + 1


def _arguments_of(given: object) -> Row:
    parsed = decoded(given)
    if isinstance(parsed, dict):
        return parsed
    return {} if given is None else {"input": given}


def _exit_code_in(output: str) -> int | None:
    found = _EXIT_CODE.search(output, 0, _EDGE)
    found = found or _EXIT_CODE.search(output, max(0, len(output) - _EDGE))
    return int(found[found.lastindex or 1]) if found else None
