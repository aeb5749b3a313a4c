"""The one cache on disk.

Entries appear by an atomic rename, so processes need no lock and a killed one leaves
nothing half-written in sight. Values carry a checksum and folders a manifest, and an entry that
is damaged counts as absent. Anything here can be fetched again.
"""

import hashlib
import os
import re
import shutil
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from sayso.core.cache_manifest import is_intact, write_manifest
from sayso.core.errors import UnavailableError
from sayso.core.paths import verbatim

T = TypeVar("T")

_FORMAT = "v2"
_SCRATCH = "scratch"
_DAY = 24 * 3600
_CHECKSUM_BYTES = 4


class Cache:
    """Values and folders, each under a section and a key."""

    def __init__(self, home: str | None) -> None:
        base = Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("sayso")
        self.root = base.resolve() / _FORMAT
        self._intact: set[Path] = set()

    def get(self, section: str, key: str, kind: type[T], max_age: float | None = None) -> T | None:
        """The stored value; None when it is absent, older than `max_age` seconds or corrupt."""
        path = self._path(section, key)
        try:
            if max_age is not None and time.time() - path.stat().st_mtime > max_age:
                return None
            stored = memoryview(path.read_bytes())
            data, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
            return msgspec.msgpack.decode(data, type=kind) if checksum == _checksum(data) else None
        except (OSError, ValueError, msgspec.MsgspecError):
            return None

    def put(self, section: str, key: str, value: object) -> None:
        """Store a value, ignoring disk errors: a check does not fail for lack of a cache."""
        path, data = self._path(section, key), msgspec.msgpack.encode(value)
        with suppress(OSError):
            temporary = self._scratch_path()
            try:
                temporary.write_bytes(data + _checksum(data))
                path.parent.mkdir(exist_ok=True)
                temporary.replace(path)
            except OSError:
                temporary.unlink()  # It would hold what little room a full disk has.

    def find_folder(self, section: str, key: str) -> Path | None:
        """The folder, unless it is absent or damaged. Its files are looked over only once."""
        path = self._path(section, key)
        if not os.path.lexists(path):
            self._intact.discard(path)
            return None
        if path not in self._intact and not is_intact(path):
            self._remove(path)
            return None
        self._intact.add(path)
        with suppress(OSError):
            os.utime(path)  # Pruning goes by last use.
        return path

    def folder(self, section: str, key: str, fill: Callable[[Path], None]) -> Path:
        """The stored folder. When there is none, `fill` writes it into an empty one first."""
        if found := self.find_folder(section, key):
            return found
        path, temporary = self._path(section, key), None
        try:
            temporary = self._scratch_path()
            temporary.mkdir()
            fill(temporary)
            write_manifest(temporary)
            path.parent.mkdir(exist_ok=True)
            temporary.rename(path)
        except OSError as error:
            if not self.find_folder(section, key):  # Otherwise another process got there first.
                message = f"cannot write to the cache at {self.root}: {error.strerror or error}"
                raise UnavailableError(message) from error
        finally:
            if temporary:
                shutil.rmtree(temporary, ignore_errors=True)
        return path

    def discard(self, section: str, key: str) -> None:
        self._remove(self._path(section, key))

    def sizes(self) -> dict[str, tuple[int, int]]:
        """The number of entries and of bytes in each section."""
        sizes: dict[str, tuple[int, int]] = {}
        for entry in self._entries():
            count, size = sizes.get(entry.parent.name, (0, 0))
            sizes[entry.parent.name] = (count + 1, size + _size(entry))
        return sizes

    def prune(self, days: float) -> tuple[int, int]:
        """Remove what was not used for so many days; give the entries and bytes removed."""
        count = size = 0
        for entry in self._entries():
            # A fresh temporary file may belong to a process that is still running.
            keep = _DAY / 24 if entry.parent.name == _SCRATCH else days * _DAY
            with suppress(OSError):
                if time.time() - _last_use(entry) >= keep:
                    entry_size = _size(entry)
                    if self._remove(entry):
                        count, size = count + 1, size + entry_size
        return count, size

    def _entries(self) -> list[Path]:
        return sorted(self.root.glob("*/*"))

    def _remove(self, entry: Path) -> bool:
        try:
            doomed = entry.rename(self._scratch_path())  # Readers see all of it or none.
            shutil.rmtree(doomed) if doomed.is_dir() else doomed.unlink()
        except OSError:
            return False
        return True

    def _path(self, section: str, key: str) -> Path:
        label = re.sub(r"[^\w.-]+", "_", key, flags=re.ASCII)[:48]
        digest = hashlib.blake2b(key.encode(errors="replace"), digest_size=10).hexdigest()
        return self.root / section / f"{label}-{digest}"

    def _scratch_path(self) -> Path:
        scratch = verbatim(self.root / _SCRATCH)
        scratch.mkdir(parents=True, exist_ok=True)
        return scratch / os.urandom(8).hex()


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


def _last_use(entry: Path) -> float:
    """When it was last used. A value's modification time is its age, so its access time counts."""
    status = entry.lstat()
    return status.st_mtime if entry.is_dir() else max(status.st_mtime, status.st_atime)


def _size(entry: Path) -> int:
    total = 0
    for path in entry.rglob("*") if entry.is_dir() else [entry]:
        with suppress(OSError):
            total += path.lstat().st_size
    return total
