"""Notes which of the program's lines run, and which raise, at little cost to its speed."""

from __future__ import annotations

import sys

from .channel import WORK, emit, outline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

_TOOL = 4
_EVENTS = 300_000
"""Before Python 3.12 every line costs a call, so a long run is traced only at its start."""
_MAX_RAISES = 500
_CONTROL_FLOW = (StopIteration, StopAsyncIteration, GeneratorExit, SystemExit)


class LineTracer:
    def __init__(self) -> None:
        self.partial = False
        self._reached: set[tuple[str, int]] = set()
        self._raised: set[tuple[str, int, type]] = set()
        self._events_left = _EVENTS
        self._monitoring: Any = getattr(sys, "monitoring", None)
        self._started = False

    def start(self) -> None:
        """Trace from here, as if no line had been seen."""
        monitoring = self._monitoring
        if not monitoring:
            self._events_left = _EVENTS
            sys.settrace(self._on_event)
            if "threading" in sys.modules:
                sys.modules["threading"].settrace(self._on_event)
        elif self._started:
            monitoring.restart_events()
        else:
            monitoring.use_tool_id(_TOOL, "sayso")
            monitoring.register_callback(_TOOL, monitoring.events.LINE, self._on_line)
            monitoring.register_callback(_TOOL, monitoring.events.RAISE, self._on_raise)
            monitoring.set_events(_TOOL, monitoring.events.LINE | monitoring.events.RAISE)
        self._started = True

    def stop(self) -> None:
        if self._monitoring and self._started:
            self._monitoring.set_events(_TOOL, 0)
        sys.settrace(None)

    def take(self) -> dict[str, list[int]]:
        """The lines reached since the last call, by file."""
        self.partial |= not self._monitoring and sys.gettrace() is None
        taken, self._reached = self._reached, set()
        lines: dict[str, list[int]] = {}
        for file, line in list(taken):
            lines.setdefault(file[len(WORK) :], []).append(line)
        return lines

    def _on_line(self, code: CodeType, line: int) -> Any:
        if code.co_filename.startswith(WORK):
            self._reached.add((code.co_filename, line))
        return self._monitoring.DISABLE

    def _on_raise(self, code: CodeType, _: int, error: BaseException) -> None:
        if code.co_filename.startswith(WORK):
            self._note(sys._getframe(1), error)

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._events_left -= 1
        if self._events_left < 0:
            self.partial = True
            sys.settrace(None)
            return None
        if event == "line":
            self._reached.add((frame.f_code.co_filename, frame.f_lineno or 0))
        elif event == "exception":
            self._note(frame, argument[1])
        elif event == "call" and not frame.f_code.co_filename.startswith(WORK):
            return None
        return self._on_event

    def _note(self, frame: FrameType, error: BaseException) -> None:
        file, line = frame.f_code.co_filename, frame.f_lineno or 0
        if (file, line, type(error)) in self._raised or isinstance(error, _CONTROL_FLOW):
            return
        if len(self._raised) >= _MAX_RAISES:
            self.partial = True
        elif not isinstance(error, (RecursionError, MemoryError)):  # There is no room to report.
            self._raised.add((file, line, type(error)))
            emit("raised", error={**outline(error), "frames": [[file[len(WORK) :], line]]})
