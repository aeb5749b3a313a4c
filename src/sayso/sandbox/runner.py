"""The sandbox: a back end that works here, and a queue for the machine's cores."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.sandbox.interface import Backend, Job, JobResult, Limits, SandboxError


def backends() -> list[Backend]:
    """Return the back ends for this system, best first."""
    if sys.platform == "linux":
        from sayso.sandbox.backends.bubblewrap import Bubblewrap
        from sayso.sandbox.backends.landlock import Landlock

        return [Bubblewrap(), Landlock()]
    if sys.platform == "darwin":
        from sayso.sandbox.backends.seatbelt import Seatbelt

        return [Seatbelt()]
    return []


def open_sandbox(name: str | None = None) -> "Sandbox":
    """Open the named back end, or the best that works. It never falls back on a bare process."""
    failures = []
    for backend in backends():
        if name in (None, backend.name):
            sandbox = Sandbox(backend)
            if not (reason := sandbox.obstacle()):
                return sandbox
            failures.append(f"{backend.name}: {reason}")
    if name and not failures:
        raise SandboxError(f"the sandbox `{name}` is not made for this system")
    reasons = "; ".join(failures) or "use Linux or macOS; on Windows, WSL 2 with bubblewrap"
    raise SandboxError(f"no sandbox is available, so nothing is run ({reasons})")


class Sandbox:
    """Runs jobs on a back end. It is thread-safe, and each run waits for cores of its own."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        if hasattr(os, "sched_getaffinity"):
            cores = sorted(os.sched_getaffinity(0))
        else:
            cores = list(range(os.cpu_count() or 1))
        first = os.getpid() % len(cores)  # Several saysos should not all favour one core.
        self._free = cores[first:] + cores[:first]
        self._core_count = len(cores)
        self._freed = threading.Condition()

    def obstacle(self) -> str | None:
        """Try the back end, and return why it does not work here, or None."""
        if reason := self.backend.obstacle():
            return reason
        from sayso.sandbox.scratch import sweep

        sweep()
        try:
            result = self.run(Job(command=["/bin/sh", "-c", ":"]), Limits())
        except SandboxError as error:
            return str(error)
        if result.status:
            return f"it does not start here: {result.stderr.strip() or result.status}"
        return None

    def run(self, job: Job, limits: Limits) -> JobResult:
        from sayso.sandbox.execution import execute
        from sayso.sandbox.scratch import scratch_folder

        try:
            with self._cores(limits.cores) as cores, scratch_folder(job) as box:
                return execute(self.backend, job, limits, box, cores)
        except OSError as error:
            raise SandboxError(f"the sandbox failed: {error.strerror or error}") from error

    @contextmanager
    def _cores(self, wanted: int) -> Iterator[set[int]]:
        count = min(wanted, self._core_count)
        with self._freed:
            self._freed.wait_for(lambda: len(self._free) >= count)
            taken, self._free = self._free[:count], self._free[count:]
        try:
            yield set(taken)
        finally:
            with self._freed:
                self._free += taken
                self._freed.notify_all()
