"""Linux namespaces, through bubblewrap."""

import os
import shutil
import sys
from pathlib import Path

from sayso.sandbox.backends import seccomp
from sayso.sandbox.backends.system import system_paths
from sayso.sandbox.interface import Job, Launch, Limits, ScratchFolder

_TOOLS = "/usr/bin:/bin:/usr/local/bin"


class Bubblewrap:
    name = "bubblewrap"
    tested = True

    def obstacle(self) -> str | None:
        if sys.platform != "linux":
            return "it needs Linux"
        if not shutil.which("bwrap"):
            return "it is not installed (`apt-get install bubblewrap`, `dnf install bubblewrap`)"
        if not all(shutil.which(tool, path=_TOOLS) for tool in ("prlimit", "setpriv")):
            return "it needs prlimit and setpriv (`apt-get install util-linux`)"
        return seccomp.unsupported_machine()

    def launch(self, job: Job, limits: Limits, box: ScratchFolder) -> Launch:
        (box.path / ".shm").mkdir()
        if box.user:
            os.chown(box.path / ".shm", box.user, box.user)
        rules, writer = os.pipe()
        os.write(writer, seccomp.namespace_filter())
        os.close(writer)
        # Set inside: a limit set before the user namespace would count the user's other processes.
        resources = limits.per_process() | {"nproc": limits.processes + (box.user is None)}
        command = [
            shutil.which("bwrap") or "bwrap",
            *("--die-with-parent", "--seccomp", str(rules), "--cap-drop", "ALL"),
            *("--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"),
            *(() if limits.network else ("--unshare-net",)),
            *("--hostname", "localhost"),
            *_mounts(box.path, [*system_paths(limits.network), *job.readable]),
            *_as_user(box.user),
            _tool("prlimit"),
            *(f"--{name}={value}" for name, value in resources.items()),
            "--",
            *job.command,
        ]
        return Launch(command=command, top="/tmp", helpers=2, inherited=(rules,))


def _tool(name: str) -> str:
    return shutil.which(name, path=_TOOLS) or name


def _mounts(top: Path, readable: list[Path]) -> list[str]:
    options = ["--proc", "/proc", "--dev", "/dev", "--bind", str(top), "/tmp"]
    options += ["--bind", str(top / ".shm"), "/dev/shm"]
    mounted: set[Path] = set()
    made = {Path("/"), Path("/tmp")}
    for path in sorted(set(readable)):
        if not mounted.isdisjoint(path.parents):
            continue
        # Left to bubblewrap, the folders above a mount would be closed to other users.
        for parent in reversed(path.parents):
            if parent not in made:
                options += ["--dir", str(parent)]
                made.add(parent)
        if path.parent == Path("/") and path.is_symlink():
            options += ["--symlink", str(path.readlink()), str(path)]
        else:
            options += ["--ro-bind", str(path), str(path)]
        mounted.add(path)
    return [*options, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp/work"]


def _as_user(user: int | None) -> list[str]:
    """Return bubblewrap's last options, and the start of its command.

    The kernel exempts root from the limit on processes, even under another name in a user
    namespace. So root makes the mounts, which may lie in its home, and then drops its privileges.
    """
    if user is None:
        return ["--unshare-user", "--"]
    return [
        *("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"),
        *(_tool("setpriv"), f"--reuid={user}", f"--regid={user}", "--clear-groups"),
        *("--inh-caps=-all", "--"),
    ]
