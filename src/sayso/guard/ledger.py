"""Writes the chain that `sayso.agents.hash_chain` describes."""

import json
import os
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from sayso.agents import hash_chain
from sayso.agents.events import ChainBreak
from sayso.core.errors import InputError, cannot
from sayso.core.files import append, try_lock

Entry = dict[str, Any]


class Ledger:
    """Appends entries, each on disk before the call returns. Thread-safe; one process only."""

    def __init__(self, path: Path, algorithm: str, key: bytes | None) -> None:
        if algorithm not in hash_chain.ALGORITHMS:
            raise InputError(f"there is no algorithm `{algorithm}`; use sha256 or sha512")
        self.path, self.algorithm, self._key = path.absolute(), algorithm, key
        self._lock = threading.Lock()
        try:
            # Tool results can hold secrets, so only the owner may read them.
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        except OSError as error:
            raise cannot("write", path, error) from error
        self._file = os.fdopen(descriptor, "ab", buffering=0)
        self._locked: BinaryIO = self._file
        self._count, self._head, self.last_task = 0, None, 0
        try:
            if sys.platform == "win32":  # There a lock on the ledger would keep its readers out.
                self._locked = Path(f"{path}.lock").open("ab")  # noqa: SIM115
            if not try_lock(self._locked):
                raise InputError(f"{self.path} is in use by another guard")
            self.breaks = self._resume()
            """The breaks in the entries that the file already had."""
        except BaseException:
            self.close()
            raise

    def append(self, task: int | None, kind: str, data: Entry) -> Entry:
        with self._lock:
            entry: Entry = {
                "sayso_ledger": hash_chain.VERSION,
                "seq": self._count,
                "time": now(),
                "keyed": bool(self._key),
                "task": task,
                "kind": kind,
                # Hashed as it will be read back, whatever the caller's objects were.
                "data": json.loads(json.dumps(data, default=repr, skipkeys=True)),
                "previous": self._head,
            }
            entry["hash"] = hash_chain.hash_of(entry, self.algorithm, self._key)
            self._write(json.dumps(entry).encode() + b"\n")
            self._count, self._head = self._count + 1, entry["hash"]
            return entry

    def verified(self) -> tuple[list[Entry], list[ChainBreak]]:
        """The entries on disk, and any breaks. The last hash must be the one last written."""
        with self._lock:
            entries, breaks = self._read(self._content())
            if not breaks and (entries[-1].get("hash") if entries else None) != self._head:
                breaks = [ChainBreak(len(entries) + 1, "its end was cut off or rewritten")]
            return entries, breaks

    def close(self) -> None:
        self._file.close()
        self._locked.close()

    def _write(self, line: bytes) -> None:
        """Write a whole line or nothing, so that a full disk leaves no partial entry."""
        size = os.fstat(self._file.fileno()).st_size
        try:
            append(self._file, line)
            os.fsync(self._file.fileno())
        except OSError:
            self._file.truncate(size)
            raise

    def _resume(self) -> list[ChainBreak]:
        content = self._content()
        if content and not _OPENING.startswith(content[: len(_OPENING)]):
            raise InputError(f"{self.path} exists and is not a ledger")
        whole, newline, torn = content.rpartition(b"\n")
        if isinstance(_parsed(torn), dict):  # Only its line end is missing.
            self._write(b"\n")
            whole, torn = content, b""
        entries, breaks = self._read(whole)
        if entries:
            self._refuse_other_settings(entries[0])
        if breaks:
            return breaks
        self._count, self._head = len(entries), entries[-1]["hash"] if entries else None
        self.last_task = max((entry["task"] or 0 for entry in entries), default=0)
        if torn:  # A crash in mid-write. The fragment is kept, inside the chain.
            self._file.truncate(len(whole + newline))
            self.append(None, "recovery", {"fragment": torn.decode(errors="replace")})
        return []

    def _refuse_other_settings(self, first: Entry) -> None:
        if first.get("sayso_ledger") != hash_chain.VERSION:
            raise InputError(f"{self.path} is in a format that needs another version of sayso")
        if first.get("keyed") and not self._key:
            raise InputError(f"{self.path} is keyed, and no key was given")
        if hash_chain.algorithm_of(first) != self.algorithm:
            raise InputError(f"{self.path} is hashed with {hash_chain.algorithm_of(first)}")

    def _content(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""

    def _read(self, content: bytes) -> tuple[list[Entry], list[ChainBreak]]:
        lines = ((n, line) for n, line in enumerate(content.splitlines(), 1) if line.strip())
        entries = [(n, e if isinstance(e := _parsed(line), dict) else {}) for n, line in lines]
        breaks = hash_chain.breaks_in(entries, self._key) if entries else []
        return [entry for _, entry in entries], breaks


_OPENING = b'{"sayso_ledger"'


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
