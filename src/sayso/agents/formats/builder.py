"""What the readers share: numbering events, and joining results to their calls."""

import json
import re
from typing import Any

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
from sayso.core.claims import Unknown

Row = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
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
    """Builds a transcript. A reader hands it whatever the log holds, of any type."""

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
        call = LoggedCall(self._next_step, str(tool), arguments_of(arguments), parent=started_by)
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
            self._continue(started, call)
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
        """A command that was left running has ended."""
        if started := self._running.get(handle):
            started.exit_code, started.finished = exit_code, True

    @staticmethod
    def _continue(started: LoggedCall, poll: LoggedCall) -> None:
        """What a command prints in the background belongs to the step that started it."""
        if "kill" not in poll.tool.lower():
            started.output += "\n" + poll.output
            started.exit_code, started.finished = poll.exit_code, poll.exit_code is not None

    @property
    def _next_step(self) -> int:
        return len(self.transcript.events) + 1


def text_of(content: object) -> str:
    """The text of a string, a content block or a list of either."""
    if isinstance(content, str):
        # A tool that cuts its output short can leave half of a character.
        return content if content.isascii() else _SURROGATE.sub("\ufffd", content)
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        if content.get("type") in ("image", "image_url", "input_image"):
            return "[image]"
        if isinstance(content.get("text"), str):
            return text_of(content["text"])
        return text_of(json.dumps(content, ensure_ascii=False))
    return "" if content is None else str(content)


def arguments_of(given: object) -> Row:
    parsed = decoded(given)
    if isinstance(parsed, dict):
        return parsed
    return {} if given is None else {"input": given}


def decoded(given: object) -> object:
    """Many formats keep JSON inside a JSON string."""
    if isinstance(given, str) and given.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(given, strict=False)
        except (ValueError, RecursionError):
            pass
    return given


def field(row: object, *path: str) -> Any:
    """A nested value, or None where the row has another shape."""
    for key in path:
        row = row.get(key) if isinstance(row, dict) else None
    return row


def objects(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _exit_code_in(output: str) -> int | None:
    found = _EXIT_CODE.search(output, 0, _EDGE)
    found = found or _EXIT_CODE.search(output, max(0, len(output) - _EDGE))
    return int(found[found.lastindex or 1]) if found else None
