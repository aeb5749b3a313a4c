"""The input and the result of a run, and the interface of a back end."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

from sayso.core.errors import UnavailableError
from sayso.core.limits import MEGABYTE

Limit = Literal["memory", "time", "processes", "output", "disk", "preparation"]

PREPARATION_SECONDS = 60
PREPARATION_MEGABYTES = 2048
"""What a job may spend on loading its libraries, before its own limits begin."""


class SandboxError(UnavailableError):
    """The sandbox could not start a job."""


class Limits(Struct, frozen=True, kw_only=True):
    """Each applies to the whole process tree. Sizes are in megabytes."""

    memory: int = 128
    seconds: float = 5
    cores: int = 1
    processes: int = 64
    """Threads count too, as they do for the kernel."""
    output: int = 1
    disk: int = 64
    network: bool = False

    def per_process(self) -> dict[str, int]:
        """Return resource limits that keep one process from outrunning the watchdog.

        A limit on address space would break numpy, and the one on data must leave room for
        thread stacks and for buffers that are reserved and never touched.
        """
        return {
            "data": (self.memory + PREPARATION_MEGABYTES + 8 * self.processes) * MEGABYTE,
            "cpu": int((self.seconds + PREPARATION_SECONDS) * self.cores) + 1,
            "fsize": self.disk * MEGABYTE,
            "nofile": 1024,
            "core": 0,
        }


class Job(Struct, frozen=True, kw_only=True):
    """A command. It starts in `work`, inside a temporary folder that is all it may write to."""

    command: Sequence[str]
    files: Mapping[str, str] = {}
    """Text by path, from the temporary folder."""
    links: Mapping[str, Path] = {}
    readable: Sequence[Path] = ()
    """What it may read besides the system's programs and libraries."""
    environment: Mapping[str, str] = {}
    stdin: str = ""
    prepares: bool = False
    """Whether it sends a newline on the channel once its libraries are loaded, and waits for one.

    Memory and time count from then. The channel's descriptor is in `SAYSO_CHANNEL`.
    """
    outlives_output: bool = False
    """Output past the limit is dropped and the job goes on, to show whether it ends."""
    last_signal: int | None = None
    """Sent just before a limit kills the job, so that it can print where it was."""
    collect: Sequence[str] = ()
    """Names of files to bring back from the top of the temporary folder."""


class JobResult(Struct, frozen=True, kw_only=True):
    status: int
    """As a shell reports it: 128 plus the number for a signal."""
    stopped_by: Limit | None
    stdout: str
    stderr: str
    channel: str
    collected: Mapping[str, str]
    folder: str
    """The working directory, as the job saw it."""
    seconds: float
    cpu_seconds: float
    peak_memory: int
    """In bytes, above what preparation took."""


class ScratchFolder(Struct, frozen=True):
    """The temporary folder of one run."""

    path: Path
    user: int | None
    """Under root, the unprivileged user who owns the folder and runs the job."""


class Launch(Struct, frozen=True, kw_only=True):
    """The command with which a back end starts a job."""

    command: list[str]
    top: str
    """The temporary folder, as the job sees it."""
    helpers: int
    """How many of the back end's own processes are ancestors of the job."""
    inherited: tuple[int, ...] = ()
    """Descriptors for the command. They are closed here once it has started."""
    held: tuple[int, ...] = ()
    """Descriptors to keep open until the run is over."""


class Backend(Protocol):
    name: str
    tested: bool
    """Whether its conformance suite has ever been run by this project."""

    def obstacle(self) -> str | None:
        """Return why the back end cannot work here and what to do about it, or None."""

    def launch(self, job: Job, limits: Limits, box: ScratchFolder) -> Launch: ...
