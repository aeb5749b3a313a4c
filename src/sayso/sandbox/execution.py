"""One run, from the start of its process to the end of its last descendant."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from sayso.sandbox.interface import Backend, Job, JobResult, Launch, Limit, Limits, ScratchFolder
from sayso.sandbox.scratch import collect
from sayso.sandbox.streams import Streams
from sayso.sandbox.watchdog import Watchdog

_GRACE_SECONDS = 0.5


def execute(
    backend: Backend, job: Job, limits: Limits, box: ScratchFolder, cores: set[int]
) -> JobResult:
    launch = backend.launch(job, limits, box)
    with ExitStack() as stack:
        for descriptor in launch.held:
            stack.callback(os.close, descriptor)
        parent_end, child_end = socket.socketpair()
        stack.enter_context(parent_end)
        watchdog = Watchdog(limits, box.path, launch.helpers, job.prepares)
        process = stack.enter_context(_start(launch, job, box, child_end, cores))
        streams = stack.enter_context(Streams(process, parent_end, job.stdin, limits))
        try:
            stopped_by = _watch(process, streams, watchdog, job.outlives_output)
            seconds = watchdog.seconds
            if stopped_by in ("time", "memory", "disk") and job.last_signal and watchdog.job:
                with suppress(OSError, subprocess.TimeoutExpired):
                    os.kill(watchdog.job[0].pid, job.last_signal)
                    process.wait(_GRACE_SECONDS)
        finally:
            # The group holds the job, or else the first process of the job's namespace.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        streams.drain()
        status = process.wait()
    if not stopped_by and streams.overflowed:
        stopped_by = "output"
    if not stopped_by and watchdog.disk_is_full():
        stopped_by = "disk"
    stdout, stderr, channel = streams.texts()
    return JobResult(
        status=status if status >= 0 else 128 - status,
        stopped_by=stopped_by,
        stdout=stdout,
        stderr=stderr,
        channel=channel,
        collected={name: text for name in job.collect if (text := collect(box, name))},
        folder=f"{launch.top}/work",
        seconds=seconds,
        cpu_seconds=watchdog.cpu_seconds,
        peak_memory=watchdog.peak_memory,
    )


def _start(
    launch: Launch, job: Job, box: ScratchFolder, channel: socket.socket, cores: set[int]
) -> "subprocess.Popen[bytes]":
    environment = {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "HOME": launch.top,
        "TMPDIR": launch.top,
        "USER": "nobody",
        "LANG": "C.UTF-8",
        "SAYSO_CHANNEL": str(channel.fileno()),
        **job.environment,
    }
    try:
        with channel, _on_cores(cores):
            return subprocess.Popen(
                launch.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=box.path / "work",
                env=environment,
                pass_fds=(channel.fileno(), *launch.inherited),
                start_new_session=True,  # It also takes the user's terminal out of reach.
            )
    finally:
        for descriptor in launch.inherited:
            os.close(descriptor)


@contextmanager
def _on_cores(cores: set[int]) -> Iterator[None]:
    """Pin this thread to the cores while it starts a child, which inherits the affinity."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def _watch(
    process: "subprocess.Popen[bytes]", streams: Streams, watchdog: Watchdog, outlives_output: bool
) -> Limit | None:
    due = time.monotonic() + watchdog.interval
    while process.poll() is None:
        streams.pump(max(0, due - time.monotonic()))
        if streams.overflowed and not outlives_output:
            return "output"
        if watchdog.preparing and streams.is_ready:
            watchdog.begin(process.pid)
            streams.acknowledge()
            due = time.monotonic() + watchdog.interval
        if time.monotonic() >= due:
            if limit := watchdog.exceeded(process.pid):
                return limit
            due = time.monotonic() + watchdog.interval
    return None
