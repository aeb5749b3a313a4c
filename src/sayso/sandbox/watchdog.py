"""Enforces limits on a whole process tree, where the kernel does so only for each process."""

import time
from pathlib import Path

from sayso.core.limits import MEGABYTE
from sayso.sandbox import processes
from sayso.sandbox.interface import PREPARATION_MEGABYTES, PREPARATION_SECONDS, Limit, Limits
from sayso.sandbox.processes import Process
from sayso.sandbox.scratch import disk_use

INTERVAL = 0.01
_STALL = 0.2
_MAX_WALL_CLOCK_FACTOR = 10
"""However busy the machine is, a run ends after this many times its limit by the clock."""


class Watchdog:
    def __init__(self, limits: Limits, folder: Path, helpers: int, preparing: bool) -> None:
        self.preparing = preparing
        self.job: list[Process] = []
        self.peak_memory = 0
        self.cpu_seconds = 0.0
        self._limits = limits
        self._folder = folder
        self._helper_count = helpers
        self._disk_allowed = disk_use(folder) + limits.disk * MEGABYTE
        self._memory_before = 0
        self._cpu_before = self._queued = 0.0
        self._started = self._sampled_at = self._disk_due = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def interval(self) -> float:
        """The seconds between samples, each of which costs most of a millisecond."""
        return 10 * INTERVAL if self.preparing else INTERVAL

    def begin(self, root: int) -> None:
        """Start counting usage from now, once the job has loaded its libraries."""
        self._sample(root)
        self.preparing = False
        self._memory_before = sum(each.memory for each in self.job)
        self._cpu_before, self.cpu_seconds = self.cpu_seconds, 0.0
        self._started, self._queued, self.peak_memory = time.monotonic(), 0.0, 0

    def exceeded(self, root: int) -> Limit | None:
        self._sample(root)
        limits = self._limits
        megabytes = PREPARATION_MEGABYTES if self.preparing else limits.memory
        seconds = PREPARATION_SECONDS if self.preparing else limits.seconds
        memory = sum(each.memory for each in self.job) - self._memory_before
        if len(self.job) > 1 and memory > self.peak_memory:
            memory = processes.proportional_memory(self.job) - self._memory_before
        self.peak_memory = max(self.peak_memory, memory)
        if memory > megabytes * MEGABYTE:
            return "preparation" if self.preparing else "memory"
        # A busy machine must not make a correct program look slow.
        spent = max(self.cpu_seconds / limits.cores, self.seconds - self._queued)
        if spent > seconds or self.seconds > _MAX_WALL_CLOCK_FACTOR * seconds:
            return "preparation" if self.preparing else "time"
        if sum(each.threads for each in self.job) > limits.processes:
            return "processes"
        return "disk" if time.monotonic() > self._disk_due and self.disk_is_full() else None

    def disk_is_full(self) -> bool:
        started = time.monotonic()
        used = disk_use(self._folder, self._disk_allowed) + processes.deleted_files(self.job)
        self._disk_due = started + 10 * (time.monotonic() - started)  # A tenth of our time.
        return used > self._disk_allowed

    def _sample(self, root: int) -> None:
        before = {each.pid: each.queued for each in self.job}
        found = processes.tree(root)
        self.job = found[self._helper_count :]
        waits = [each.queued - before.get(each.pid, 0) for each in self.job]
        # If we were held up ourselves, as in a paused virtual machine, so was the job.
        previous, self._sampled_at = self._sampled_at, time.monotonic()
        self._queued += max([*waits, self._sampled_at - previous - _STALL, 0])
        cpu = sum(each.cpu for each in found) - self._cpu_before
        self.cpu_seconds = max(self.cpu_seconds, cpu)
