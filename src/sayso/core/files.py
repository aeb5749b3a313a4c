"""The one way to write a file that must not be left half-written, and to lock one."""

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
    """A draft that takes the place of `path` once the block has ended well, and else is removed.

    It keeps the mode and, where it may, the owner of the old file, unless it is to be `private` to
    this user. A link is replaced, and not followed.
    """
    if path.is_char_device() or path.is_block_device():
        raise OSError(errno.EINVAL, "It is a device, not a file")
    draft = path.with_name(f".sayso-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb", opener=open_privately if private else None) as file:
            if not private:
                _copy_mode_and_owner(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())  # Some disks only now say that they are full.
        _move(draft, path, private)
    finally:
        with suppress(OSError):
            draft.unlink()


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
    """An unbuffered file may take only part of what it is given."""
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


def _copy_mode_and_owner(path: Path, draft: Path) -> None:
    with suppress(OSError):  # There is no old file, or the file system has no modes.
        old = path.stat()
        draft.chmod(stat.S_IMODE(old.st_mode))
        if sys.platform != "win32":
            os.chown(draft, old.st_uid, old.st_gid)


def _move(draft: Path, path: Path, private: bool) -> None:
    try:
        draft.replace(path)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        if private:
            path.chmod(0o600)
        shutil.copyfile(draft, path)  # A file that is mounted into a container cannot be replaced.
