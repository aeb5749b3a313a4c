"""A Dask scheduler and its workers, as real processes on loopback.

Run as a script, this is one of them. `faults` makes a worker unfit in some way.
"""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"


class Cluster:
    def __init__(self, folder, allowed_failures=3):
        self.folder, self.processes = folder, []
        variables = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": str(allowed_failures)}
        self.scheduler = self._start("scheduler", variables)
        self.address = self.scheduler.stdout.readline().strip()

    def add_workers(self, count=1, *, faults=(), restart=False, variables=None):
        """With `restart`, a dead worker is replaced, as Dask's nanny does."""
        role = "nanny" if restart else "worker"
        added = [self._start(role, variables or {}, self.address, *faults) for _ in range(count)]
        for worker in added:
            assert worker.stdout.readline().startswith("tcp://")
        return added

    def events(self, kind):
        """What the workers did, as (process id, detail) pairs."""
        log = self.folder / "events"
        rows = map(json.loads, log.read_text().splitlines()) if log.exists() else ()
        return [(process, detail) for name, process, detail in rows if name == kind]

    def _start(self, role, variables, *arguments):
        process = subprocess.Popen(
            [sys.executable, __file__, role, *arguments],
            env=os.environ | {"SAYSO_HOME": str(self.folder / "home")} | variables,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        )
        self.processes.append(process)
        return process

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
        assert self.events("outside") == []


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def _log(kind, detail):
    with Path("events").open("a") as log:
        log.write(json.dumps([kind, os.getpid(), detail]) + "\n")


def _only_loopback(event, arguments):
    """Dask finds its own address by aiming a socket at a public one, unless it is told a host."""
    if event in {"socket.connect", "socket.bind", "socket.sendto"}:
        address = arguments[1]
        if isinstance(address, tuple) and address[0] not in {LOOPBACK, "::1"}:
            _log("outside", address[0])
            raise OSError("only loopback is allowed")


def _watch_checks():
    """A case called `poison` kills the worker, and one called `held` waits for the file `go`."""
    import sayso

    check_many = sayso.Checker.check_many

    def watched(checker, cases):
        names = [case.id for case in cases]
        _log("checker", id(checker))
        _log("cases", names)
        if "poison" in names:
            os.kill(os.getpid(), signal.SIGKILL)
        if "held" in names:
            wait_until(Path("go").exists)
        return check_many(checker, cases)

    sayso.Checker.check_many = watched


async def _scheduler():
    from distributed import Scheduler

    sys.modules["sayso"] = None  # It must get by without.
    async with Scheduler(host=LOOPBACK, dashboard=False, dashboard_address=f"{LOOPBACK}:0") as it:
        print(it.address, flush=True)
        await it.finished()


async def _worker(address, *faults):
    import platform

    from distributed import Worker

    if "no sayso" in faults:
        sys.modules["sayso"] = None
    else:
        _watch_checks()
    if "old sayso" in faults:
        sys.modules["sayso.core.version"].__version__ = "0.0.1"
    if "old python" in faults:
        platform.python_version_tuple = lambda: ("3", "9", "0")
    places = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "local_directory": "."}
    async with Worker(address, nthreads=1, dashboard=False, **places) as it:
        print(it.address, flush=True)
        await it.finished()


def _nanny(*arguments):
    import distributed  # noqa: F401 (once, so that each new worker is up at once)

    import sayso.code.pipeline  # noqa: F401

    while os.fork():
        os.wait()
    asyncio.run(_worker(*arguments))


if __name__ == "__main__":
    sys.addaudithook(_only_loopback)
    role, *arguments = sys.argv[1:]
    if role == "nanny":
        _nanny(*arguments)
    else:
        asyncio.run({"scheduler": _scheduler, "worker": _worker}[role](*arguments))
