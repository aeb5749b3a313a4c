"""Seatbelt, on macOS. Untested: `sayso doctor` shows which limits hold."""

import os
import sys
from pathlib import Path

from sayso.sandbox.backends.supervised import EXTRA_PROCESSES, supervised
from sayso.sandbox.interface import Job, Launch, Limits, ScratchFolder

_PROGRAM = "/usr/bin/sandbox-exec"
_SYSTEM = """/usr/bin /usr/lib /usr/libexec /usr/share /bin /System/Library /System/Cryptexes
    /System/Volumes/Preboot/Cryptexes /Library/Apple /private/var/db/timezone /private/etc/ssl
    /opt/homebrew/Cellar /opt/homebrew/opt /usr/local/Cellar /usr/local/opt
    /dev/zero /dev/random /dev/urandom""".split()
_PROFILE = """\
(version 1)
(deny default)
(allow process-fork process-exec sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow file-read-data (literal "/"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* file-write* file-map-executable (subpath (param "TOP")))
"""
_NETWORK = """\
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow system-socket)
"""


class Seatbelt:
    name = "seatbelt"
    tested = False

    def obstacle(self) -> str | None:
        if sys.platform != "darwin" or not Path(_PROGRAM).exists():
            return "it needs macOS"
        return "it cannot confine root; run sayso as another user" if os.geteuid() == 0 else None

    def launch(self, job: Job, limits: Limits, box: ScratchFolder) -> Launch:
        import psutil

        # Paths go in as parameters, so that no name can be read as part of the profile.
        paths = [*_SYSTEM, *(str(path.resolve()) for path in job.readable)]
        profile = _PROFILE + _NETWORK * limits.network
        command = [_PROGRAM, "-D", f"TOP={box.path}"]
        for number, path in enumerate(paths):
            profile += f'(allow file-read* file-map-executable (subpath (param "P{number}")))\n'
            command += ["-D", f"P{number}={path}"]
        others = len(psutil.pids()) + EXTRA_PROCESSES
        resources = limits.per_process() | {"nproc": limits.processes + others}
        del resources["data"]  # macOS refuses one below what the system's libraries reserve.
        plan = {"command": [*command, "-p", profile, *job.command], "resources": resources}
        return supervised(plan, box)
