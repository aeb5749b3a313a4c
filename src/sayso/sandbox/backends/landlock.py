"""Landlock and seccomp, for a Linux where user namespaces are off."""

import sys
from functools import cached_property
from pathlib import Path

from sayso.sandbox.backends import seccomp
from sayso.sandbox.backends.supervised import EXTRA_PROCESSES, supervised
from sayso.sandbox.backends.system import system_paths
from sayso.sandbox.interface import Job, Launch, Limits, ScratchFolder

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_EVERY_RIGHT = (1 << 15) - 1
_SOCKETS_AND_SIGNALS = 0b11
_CONTROLS_TRUNCATION, _CONFINES_SIGNALS = 3, 6

_INFO_PATHS = """/dev/zero /dev/random /dev/urandom /proc/self /proc/cpuinfo /proc/meminfo
    /proc/stat /sys/devices/system/cpu""".split()


class Landlock:
    name = "landlock"
    tested = True

    @cached_property
    def version(self) -> int:
        from sayso.sandbox.backends.supervisor import landlock_version

        return landlock_version()

    def obstacle(self) -> str | None:
        if sys.platform != "linux":
            return "it needs Linux"
        if self.version < _CONTROLS_TRUNCATION:
            return "it needs Linux 6.2 or later, with Landlock turned on"
        return seccomp.unsupported_machine()

    def launch(self, job: Job, limits: Limits, box: ScratchFolder) -> Launch:
        system_info = [path for path in map(Path, _INFO_PATHS) if path.exists()]
        paths = [
            (str(path), _EXECUTE | _READ_FILE | (_READ_FOLDER if path.is_dir() else 0))
            for path in (*system_paths(limits.network), *system_info, *job.readable)
        ]
        paths.append(("/dev/null", _READ_FILE | _WRITE_FILE | _TRUNCATE))
        paths.append((str(box.path), _EVERY_RIGHT & ~_MAKE_DEVICES))
        signals = self.version >= _CONFINES_SIGNALS
        others = 0 if box.user else _tasks_on_machine() + EXTRA_PROCESSES
        plan = {
            "command": list(job.command),
            "resources": limits.per_process() | {"nproc": limits.processes + others},
            "user": box.user,
            "handled": _EVERY_RIGHT,
            "scoped": _SOCKETS_AND_SIGNALS if signals else 0,
            "paths": paths,
            "filter": seccomp.shared_filter(limits.network, signals),
        }
        return supervised(plan, box)


def _tasks_on_machine() -> int:
    return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
