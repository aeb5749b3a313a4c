"""Atomic writes, private files and file locks."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_writer(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` if the block succeeds, and is removed if not.

    It keeps the mode and, where it may, the owner of the old file, unless it is to be `private` to
    this user. A symbolic link is replaced, not followed.
    """
    if path.is_char_device() or path.is_block_device():
        raise OSError(errno.EINVAL, "It is a device, not a file")
    temporary = path.with_name(f".sayso-{os.urandom(8).hex()}")
    try:
        with open(temporary, "xb", opener=open_privately if private else None) as file:
            if not private:
                _copy_mode_and_owner(path, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())  # Some disks only now say that they are full.
        _move(temporary, path, private)
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_atomically(path: Path, data: bytes, private: bool = False) -> None:
    with atomic_writer(path, private) as file:
        file.write(data)


def open_privately(path: str, flags: int) -> int:
    """An `opener` whose new files only their owner can read."""
    return os.open(path, flags, 0o600)


def make_private(file: BinaryIO) -> None:
    """Let only its owner read an open file that is still empty, as one from a shell's `>` is."""
    with suppress(OSError):  # It has no descriptor, or the file system has no modes.
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and not status.st_size and sys.platform != "win32":
            os.fchmod(file.fileno(), 0o600)


def append(file: BinaryIO, data: bytes) -> None:
    """Write all of `data`, even if an unbuffered file accepts only part at a time."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    file.flush()


def try_lock(file: BinaryIO) -> bool:
    """Lock a file until it is closed. Return False if another process holds the lock."""
    from filelock import lock_descriptor

    try:
        return lock_descriptor(file.fileno(), blocking=False)
    except OSError:  # Some network file systems have no locks.
        return True


def _copy_mode_and_owner(path: Path, temporary: Path) -> None:
    with suppress(OSError):  # There is no old file, or the file system has no modes.
        old = path.stat()
        temporary.chmod(stat.S_IMODE(old.st_mode))
        if sys.platform != "win32":
            os.chown(temporary, old.st_uid, old.st_gid)


def _move(temporary: Path, path: Path, private: bool) -> None:
    try:
        temporary.replace(path)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        if private:
            path.chmod(0o600)
        # A file that is mounted into a container cannot be replaced.
        shutil.copyfile(temporary, path)
