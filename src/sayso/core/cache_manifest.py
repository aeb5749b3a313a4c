"""A manifest of a cached folder's files and sizes, to detect lost or truncated files.

Reading every byte would show more, but would take longer than the check that needs the folder.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from sayso.core.paths import verbatim

_NAME = ".seal"
_SEPARATOR = os.fsencode(os.sep)


def write_manifest(folder: Path) -> None:
    (folder / _NAME).write_bytes(msgspec.msgpack.encode(dict(_sizes(os.fsencode(folder), b""))))


def is_intact(folder: Path) -> bool:
    top = os.fsencode(verbatim(folder)) + _SEPARATOR
    try:
        sizes = msgspec.msgpack.decode((folder / _NAME).read_bytes(), type=dict[bytes, int])
        return all(os.lstat(top + name).st_size == size for name, size in sizes.items())
    except (OSError, ValueError, msgspec.MsgspecError):
        return False


def _sizes(folder: bytes, prefix: bytes) -> Iterator[tuple[bytes, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _sizes(entry.path, prefix + entry.name + _SEPARATOR)
            else:
                yield prefix + entry.name, entry.stat(follow_symlinks=False).st_size
