"""Reads what a driver or a test runner reported. The program may have written any of it."""

import re
from contextlib import suppress
from typing import Any, Literal

import msgspec
from msgspec import Struct

from sayso.sandbox.interface import JobResult

Lines = dict[str, list[int]]

_DUMPED_FRAME = re.compile(r'^ +File "(.+)", line (\d{1,9}) in ', re.MULTILINE)


class Error(Struct, frozen=True, kw_only=True):
    kinds: tuple[str, ...] = ("Error",)
    """Its class, and then the bases."""
    message: str = ""
    code: str = ""
    """Such as `ENOENT`."""
    module: str = ""
    frames: tuple[tuple[str, int], ...] = ()
    """The program's own, outermost first."""
    raised_in: str = ""
    stack: str = ""
    """JavaScript's, from which `frames` is filled."""
    causes: tuple["Error", ...] = ()

    @property
    def summary(self) -> str:
        first = next(filter(None, map(str.strip, self.message.splitlines())), "")
        first = re.sub(r"(?<= at )0x[0-9a-f]+", "0x…", first)
        return ": ".join(filter(None, (*self.kinds[:1], first[:200])))


class FinishedTest(Struct, frozen=True, kw_only=True):
    name: str
    path: str
    line: int = 1
    outcome: Literal["passed", "failed", "skipped"]
    marked: bool = False
    """It is marked as an integration test."""
    error: Error | None = None
    reached: Lines | None = None


class StartedTest(Struct, frozen=True, kw_only=True):
    """A test that has started, and how far into the run."""

    name: str
    path: str
    line: int = 1
    seconds: float


class ReturnValue(Struct, frozen=True):
    value: Any = None
    text: str = ""
    unordered: bool = False
    printed: str = ""


class _Event(Struct, frozen=True):
    event: str
    error: Error | None = None
    reached: Lines = {}
    measured: Lines = {}
    partial: bool = False


class RunEvents(Struct):
    """What happened in one run: errors, tests, the return value and the lines reached."""

    errors: list[Error] = []
    raised: list[Error] = []
    """Every error that passed through the program's code, caught or not."""
    tests: list[FinishedTest] = []
    running: StartedTest | None = None
    """The test that had started and not ended when the run did."""
    is_serving: bool = False
    """The program opened a port."""
    returned: ReturnValue | None = None
    reached: dict[str, set[int]] = {}
    measured: Lines = {}
    """The lines that can run, where the test runner says."""
    partial: bool = False
    last_frames: tuple[tuple[str, int], ...] = ()
    """Where the program was when a signal ended it."""


def read_events(result: JobResult) -> RunEvents:
    events = RunEvents()
    for line in result.channel.split("\n"):
        with suppress(msgspec.MsgspecError, RecursionError):
            _add(events, line, result.folder)
    inside = f"{result.folder}/"
    events.last_frames = tuple(
        (path.removeprefix(inside), int(line))
        for path, line in reversed(_DUMPED_FRAME.findall(result.channel))
        if path.startswith(inside)
    )
    return events


def with_frames(error: Error, folder: str) -> Error:
    if not error.stack:
        return error
    frame = rf"{re.escape(folder)}/([^:\n?']+)[^:\n']*:(\d{{1,9}})"
    frames = [(path.replace("%20", " "), int(at)) for path, at in re.findall(frame, error.stack)]
    return msgspec.structs.replace(error, frames=tuple(reversed(frames)))


def _add(events: RunEvents, line: str, folder: str) -> None:
    event = msgspec.json.decode(line, type=_Event)
    error = event.error and with_frames(event.error, folder)
    for path, lines in event.reached.items():
        events.reached.setdefault(path, set()).update(lines)
    events.measured |= event.measured
    events.partial |= event.partial
    match event.event:
        case "error" if error:
            events.errors.append(error)
        case "raised" if error:
            events.raised.append(error)
        case "test":
            test = msgspec.json.decode(line, type=FinishedTest)
            events.tests.append(msgspec.structs.replace(test, error=error))
            events.running = None
        case "began":
            events.running = msgspec.json.decode(line, type=StartedTest)
        case "serving":
            events.is_serving = True
        case "result":
            events.returned = msgspec.json.decode(line, type=ReturnValue)
