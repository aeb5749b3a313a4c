"""Tests each limit of a back end with small, ordinary programs. The tests and `doctor` run it.

Every program aims only at files and a loopback listener that its check has just made. Each
check also shows that the same thing works within the limit, so none passes by merely failing.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from sayso.core.limits import MEGABYTE
from sayso.sandbox.environments.interpreters import find_python
from sayso.sandbox.interface import Job, JobResult, Limits
from sayso.sandbox.runner import Sandbox

Check = Callable[[Sandbox], bool]

CHECKS: dict[str, Check] = {}
"""By the claim that each proves."""

_ALLOCATE = "import time\nheld = b'x' * ({} << 20)\ntime.sleep(0.3)\n"
_ATTEMPT = "try:\n    {}\n    print('done')\nexcept OSError:\n    print('refused')\n"
_START_SLEEPER = (
    "import subprocess, sys, time\n"
    "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)', {!r}],"
    " start_new_session=True)\n"
)
_RUN_AND_WAIT = (
    "import sys\n"
    "from sayso.sandbox.conformance import run_python\n"
    "from sayso.sandbox.runner import open_sandbox\n"
    "run_python(open_sandbox(sys.argv[1]), sys.stdin.read(), seconds=60)\n"
)


def python_job(source: str, *readable: Path, **fields: Any) -> Job:
    python = find_python("{}.{}".format(*sys.version_info))
    return Job(
        command=[str(python.executable), "-I", "-S", "main.py"],
        files={"work/main.py": source},
        readable=(python.executable, *python.libraries, *readable),
        **fields,
    )


def run_python(sandbox: Sandbox, source: str, *readable: Path, **limits: Any) -> JobResult:
    return sandbox.run(python_job(source, *readable), Limits(**limits))


def _proves(claim: str) -> Callable[[Check], Check]:
    return lambda check: CHECKS.setdefault(claim, check)


def _attempt(sandbox: Sandbox, statement: str, *readable: Path, **limits: Any) -> str:
    return run_python(sandbox, _ATTEMPT.format(statement), *readable, **limits).stdout.strip()


@contextmanager
def _world_writable_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield a world-writable folder with a file, so that only the sandbox can deny access."""
    with tempfile.TemporaryDirectory(prefix=".sayso-doctor-", dir=parent) as name:
        folder = Path(name).resolve()
        (folder / "note").write_text("kept")
        (folder / "note").chmod(0o666)
        folder.chmod(0o777)
        yield folder


@_proves("a program runs, with its input, output and exit status")
def _runs(sandbox: Sandbox) -> bool:
    source = "import sys\nprint(input().upper())\nprint('note', file=sys.stderr)\nsys.exit(3)"
    result = sandbox.run(python_job(source, stdin="tide\n"), Limits())
    return (result.stdout, result.stderr, result.status) == ("TIDE\n", "note\n", 3)


@_proves("memory is limited")
def _memory(sandbox: Sandbox) -> bool:
    within, beyond = (run_python(sandbox, _ALLOCATE.format(size), memory=48) for size in (24, 96))
    measured = within.status == 0 and 24 * MEGABYTE < within.peak_memory < 48 * MEGABYTE
    return measured and beyond.stopped_by == "memory"


@_proves("memory is counted across the process tree")
def _memory_of_tree(sandbox: Sandbox) -> bool:
    source = f"import os\nos.fork()\nos.fork()\n{_ALLOCATE.format(24)}time.sleep(2)"
    return run_python(sandbox, source, memory=48).stopped_by == "memory"


@_proves("time is limited, busy or asleep")
def _time(sandbox: Sandbox) -> bool:
    sources = ("while True: pass", "import time; time.sleep(60)")
    results = [run_python(sandbox, source, seconds=0.3) for source in sources]
    return all(each.stopped_by == "time" and 0.25 < each.seconds < 5 for each in results)


@_proves("a program keeps to one core")
def _cores(sandbox: Sandbox) -> bool:
    source = (
        "import os\ntry:\n    os.sched_setaffinity(0, range(os.cpu_count()))\n"
        "except OSError:\n    pass\nprint(len(os.sched_getaffinity(0)))"
    )
    return run_python(sandbox, source).stdout == "1\n"


@_proves("processes are limited")
def _processes(sandbox: Sandbox) -> bool:
    start = "import os, time; [os.fork() or os._exit(time.sleep(9)) for _ in range({})]"
    source = f"{start}; time.sleep(0.3)"
    beyond = run_python(sandbox, _ATTEMPT.format(source.format(24)), processes=8)
    stopped = beyond.stopped_by == "processes" or beyond.stdout == "refused\n"
    return stopped and _attempt(sandbox, source.format(4), processes=8) == "done"


@_proves("output is limited")
def _output(sandbox: Sandbox) -> bool:
    result = run_python(sandbox, "while True: print('x' * 999)")
    return result.stopped_by == "output" and len(result.stdout) == MEGABYTE


@_proves("the temporary folder is writable, and small")
def _disk(sandbox: Sandbox) -> bool:
    write = "[open(str(n), 'wb').write(b'x' * (1 << 20)) for n in range({})]"
    beyond = run_python(sandbox, write.format(12), disk=4)
    return beyond.stopped_by == "disk" and _attempt(sandbox, write.format(2), disk=4) == "done"


@_proves("there is no network, unless it is turned on")
def _network(sandbox: Sandbox) -> bool:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"import socket; socket.create_connection({listener.getsockname()}, 2)"
        outcomes = [_attempt(sandbox, connect, network=allowed) for allowed in (False, True)]
    return outcomes == ["refused", "done"]


@_proves("the file system is read-only")
def _read_only(sandbox: Sandbox) -> bool:
    with _world_writable_folder() as folder:
        note = folder / "note"
        changes = (f"open('{note}', 'w')", f"open('{folder}/new', 'w')", f"os.remove('{note}')")
        outcomes = {_attempt(sandbox, f"import os; {change}", folder) for change in changes}
        _attempt(sandbox, f"import os; os.chmod('{note}', 0o600)", folder)
        untouched = note.exists() and note.read_text() == "kept"
        untouched = untouched and note.stat().st_mode & 0o777 == 0o666
        reads = _attempt(sandbox, f"open('{note}').read()", folder) == "done"
    return outcomes == {"refused"} and untouched and reads


@_proves("the user's home and other files are hidden")
def _hidden(sandbox: Sandbox) -> bool:
    home = Path.home()
    for parent in (None, *([home] if os.access(home, os.W_OK) else [])):
        with _world_writable_folder(parent) as folder:
            looks = (f"open({str(folder / 'note')!r})", f"import os; os.listdir({str(folder)!r})")
            if {_attempt(sandbox, look) for look in looks} != {"refused"}:
                return False
    return True


@_proves("the user's environment variables are not passed on")
def _environment(sandbox: Sandbox) -> bool:
    names = set(run_python(sandbox, "import os; print(*os.environ)").stdout.split())
    own = {"PATH", "HOME", "TMPDIR", "USER", "LANG", "SAYSO_CHANNEL"}
    return own <= names <= own | {"PWD", "LC_CTYPE", "__CF_USER_TEXT_ENCODING"}


@_proves("a program is not root")
def _unprivileged(sandbox: Sandbox) -> bool:
    source = "import os; print(0 not in (os.getuid(), os.geteuid()))"
    return run_python(sandbox, source).stdout == "True\n"


@_proves("nothing is left running after a run")
def _no_leftovers(sandbox: Sandbox) -> bool:
    mark = os.urandom(8).hex()
    result = run_python(sandbox, _START_SLEEPER.format(mark))
    return result.status == 0 and _ends(mark)


@_proves("nothing is left running when sayso is killed")
def _no_leftovers_when_killed(sandbox: Sandbox) -> bool:
    mark = os.urandom(8).hex()
    command = [sys.executable, "-P", "-c", _RUN_AND_WAIT, sandbox.backend.name]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": folder}
        ) as other,
    ):
        assert other.stdin
        with other.stdin:
            other.stdin.write(_START_SLEEPER.format(mark) + "time.sleep(60)")
        started = _wait_until(lambda: other.poll() is not None or _is_running(mark), 30)
        started = started and other.poll() is None
        other.kill()
        return started and _ends(mark)


def _ends(mark: str) -> bool:
    return _wait_until(lambda: not _is_running(mark), 5)


def _is_running(mark: str) -> bool:
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if mark in process.cmdline():
                return True
    return False


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
