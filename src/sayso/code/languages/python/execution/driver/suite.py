"""A pytest plugin that reports each test, with the lines that it reached."""

from __future__ import annotations

import importlib
import sys
import time
from typing import Any

from .channel import WORK, described, emit
from .tracer import LineTracer

_OPTIONS = ["-q", "--tb=short", "--continue-on-collection-errors", "--rootdir", WORK]
# These would move the tests to other processes, or take over the tracing.
_WITHOUT = ["-p", "no:cacheprovider", "-p", "no:xdist", "-p", "no:cov", "-p", "no:pytest_cov"]
_USAGE_ERROR = 4


def run_pytest(paths: list[str], aliases: list[str], tracer: LineTracer) -> int:
    pytest = importlib.import_module("pytest")
    if aliases:
        name = paths[0].rpartition("/")[2][: -len(".py")]
        sys.modules.update(dict.fromkeys(aliases, _Alias(name)))  # type: ignore[arg-type]
    arguments = [*_OPTIONS, *_WITHOUT, *(WORK + path for path in paths)]
    # pytest adds the project's options to the very list that it is given.
    status = pytest.main([*arguments], plugins=[_Recorder(tracer)])
    if status == _USAGE_ERROR:  # The project's options may need a plugin that is not here.
        status = pytest.main([*arguments, "-o", "addopts="], plugins=[_Recorder(tracer)])
    return int(status)


class _Alias:
    """An answer's blocks are one module here, under whichever names it gave them."""

    def __init__(self, real: str) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.modules.get(self._real), name)


class _Recorder:
    def __init__(self, tracer: LineTracer) -> None:
        self._tracer = tracer
        self._test: dict[str, Any] = {}
        self._started = time.monotonic()

    def pytest_runtest_logstart(self, nodeid: str, location: tuple[str, int | None, str]) -> None:
        emit("lines", reached=self._tracer.take(), partial=self._tracer.partial)
        self._tracer.start()
        self._test = {"name": nodeid, "path": location[0], "line": (location[1] or 0) + 1}
        emit("began", seconds=time.monotonic() - self._started, **self._test)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._test["marked"] = "integration" in report.keywords or "e2e" in report.keywords
        if self._test.get("outcome", "passed") == "passed":
            self._test["outcome"] = report.outcome

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        error = call.excinfo.value
        if report.when != "collect":
            self._test.setdefault("error", described(error))
            return
        if type(error).__name__ == "CollectError":
            error = error.__cause__ or error
        path = node.nodeid.partition("::")[0]
        emit("test", name=node.nodeid, path=path, outcome="failed", error=described(error))

    def pytest_runtest_logfinish(self) -> None:
        emit("test", reached=self._tracer.take(), **self._test)
