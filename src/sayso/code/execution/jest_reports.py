"""Reads the files that Jest and Vitest write. The two share a format."""

import re
from contextlib import suppress

import msgspec
from msgspec import Struct

from sayso.code.execution.events import Error, FinishedTest, RunEvents, with_frames
from sayso.sandbox.interface import JobResult

RESULTS, COVERAGE = "results.json", "lcov.info"

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_HEADLINE = re.compile(r"^\s*(\w*Error)\b[^:\n]*: ", re.MULTILINE)


class _Test(Struct, rename="camel"):
    full_name: str
    status: str
    failure_messages: list[str] | None = None


class _File(Struct, rename="camel"):
    name: str
    status: str
    message: str = ""
    assertion_results: list[_Test] = []


class _Results(Struct, rename="camel"):
    test_results: list[_File]


def add_reports(events: RunEvents, result: JobResult) -> None:
    inside = f"{result.folder}/"
    files: list[_File] = []
    with suppress(KeyError, msgspec.MsgspecError):
        files = msgspec.json.decode(result.collected[RESULTS], type=_Results).test_results
    for file in files:
        path = file.name.removeprefix(inside)
        if file.status == "failed" and not file.assertion_results:
            error = _error(file.message, result.folder)
            events.tests.append(FinishedTest(name=path, path=path, outcome="failed", error=error))
        for test in file.assertion_results:
            name, failures = f"{path}::{test.full_name.strip()}", test.failure_messages or [""]
            if test.status == "failed":
                error = _error(failures[0], result.folder)
                ended = FinishedTest(name=name, path=path, outcome="failed", error=error)
            else:
                passed = test.status == "passed"
                ended = FinishedTest(
                    name=name, path=path, outcome="passed" if passed else "skipped"
                )
            events.tests.append(ended)
    for record in result.collected.get(COVERAGE, "").split("SF:")[1:]:
        path = record.partition("\n")[0].removeprefix(inside)
        counts = re.findall(r"(?m)^DA:(\d{1,9}),(\d+)", record)
        events.measured[path] = [int(line) for line, _ in counts]
        events.reached[path] = {int(line) for line, count in counts if count != "0"}


def _error(text: str, folder: str) -> Error:
    text = _COLOUR.sub("", text).replace("● Test suite failed to run", "").strip()
    found = _HEADLINE.search(text)
    message = text[found.end() if found else 0 :].partition("\n    at ")[0]
    kind = "AssertionError" if message.startswith("expect(") else found[1] if found else "Error"
    return with_frames(Error(kinds=(kind,), message=message[:2000], stack=text), folder)
