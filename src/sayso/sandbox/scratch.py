"""The temporary folder of a run. Whatever a job leaves in it is treated as hostile."""

import os
import shutil
import stat
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from sayso.core import limits
from sayso.sandbox.interface import Job, ScratchFolder

_PREFIX = "sayso-run-"
_SPARE_USERS = range(0x7000_0000, 0x7100_0000)
_NOBODY = 65534
_ENTRY_BYTES = 4096
_DAY = 24 * 3600


@contextmanager
def scratch_folder(job: Job) -> Iterator[ScratchFolder]:
    outer = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()  # Closed to other users.
    try:
        box = ScratchFolder(outer / "box", _user_for_run())
        (box.path / "work").mkdir(parents=True)
        for name in (*job.files, *job.links):
            (box.path / name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in job.files.items():
            (box.path / name).write_bytes(text.encode(errors="replace"))
        if box.user:
            for path in (box.path, *box.path.rglob("*")):
                os.chown(path, box.user, box.user)
            for path in (box.path, box.path / "work"):
                path.chmod(0o755)
        for name, target in job.links.items():
            (box.path / name).symlink_to(target)
        yield box
    finally:
        _remove(outer)


def disk_use(folder: Path, enough: float = float("inf")) -> float:
    """Count the bytes under a folder, up to `enough`. An unreadable folder counts as infinite."""
    total, pending = 0, [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        status = entry.stat(follow_symlinks=False)
                        total += max(_ENTRY_BYTES, status.st_blocks * 512)
                        if stat.S_ISDIR(status.st_mode):
                            pending.append(entry.path)
                    if total > enough:
                        return total
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return float("inf")
    return total


def collect(box: ScratchFolder, name: str) -> str | None:
    """Read a regular file. A link could lead out of the folder, and a pipe would block."""
    with suppress(OSError):
        descriptor = os.open(box.path / name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                return os.read(descriptor, limits.TEXT_BYTES).decode(errors="replace")
        finally:
            os.close(descriptor)
    return None


def sweep() -> None:
    """Remove the folders left by a sayso that was killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            status = folder.lstat()
            ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
            if ours and time.time() - status.st_mtime > _DAY:
                _remove(folder)


def _user_for_run() -> int | None:
    """Return a user for this run when we are root, since the kernel counts processes by user."""
    if os.geteuid() != 0:
        return None
    return _SPARE_USERS[int.from_bytes(os.urandom(3))] if _has_every_user() else _NOBODY


@cache
def _has_every_user() -> bool:
    """Whether all user ids are mapped. A container may have only the first 65,536."""
    with suppress(OSError):
        return Path("/proc/self/uid_map").read_text().split() == ["0", "0", "4294967295"]
    return True


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # The job locked a folder, or nested them very deeply.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)
