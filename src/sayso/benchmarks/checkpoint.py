"""The checkpoint of an unfinished run: a header, then a line for each finished item."""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from sayso.benchmarks.records import Candidate, Failure
from sayso.core.cache import Cache
from sayso.core.errors import InputError, cannot
from sayso.core.files import append, try_lock

_SYNC_ITEMS = 100
_SYNC_SECONDS = 300
_FILE = "checkpoint.jsonl"


class CheckpointHeader(Struct, frozen=True, kw_only=True):
    format: Literal[1, 2] = 2
    """Numbered like the format of results."""
    fingerprint: str
    """A digest of all that decides an outcome: candidate, options, settings, prompts and items."""
    candidate: Candidate = msgspec.field(name="entrant")
    run: str
    started_at: str


class _Line(Struct, frozen=True, omit_defaults=True):
    id: str
    outcome: msgspec.Raw = msgspec.Raw(b"null")
    failure: str | None = None


class Checkpoint:
    """Records outcomes as they finish. It is thread-safe, and locked against other processes.

    Each line is written unbuffered, so killing the process loses nothing. Every 100 items
    or 5 minutes the file is synced to disk, which bounds what a power cut can lose.
    """

    def __init__(
        self, folder: Path, header: CheckpointHeader, outcome_type: Any, restart: bool
    ) -> None:
        self.folder = folder
        self.header = header
        self.replies = Cache(str(folder))
        """A cache for this run alone. The shared one would serve old replies as new."""
        self.outcomes: dict[str, Any] = {}
        self.failures: dict[str, str] = {}
        self._lock = threading.Lock()
        self._unsynced, self._synced_at = 0, time.monotonic()
        with self._writing():
            folder.mkdir(parents=True, exist_ok=True)
            self._file = (folder / _FILE).open("a+b", buffering=0)
        try:
            with self._writing():
                if not try_lock(self._file):
                    raise InputError(f"another process is already running {header.candidate.label}")
                self._resume(outcome_type, restart)
        except InputError:
            self._file.close()
            raise

    @property
    def is_empty(self) -> bool:
        return not (self.outcomes or self.failures or self.replies.root.exists())

    def record(self, id_: str, outcome: object) -> None:
        if isinstance(outcome, Failure):
            line = _Line(id_, failure=outcome.reason)
        else:
            line = _Line(id_, msgspec.Raw(msgspec.json.encode(outcome)))
        with self._lock, self._writing():
            self._append(line)
            self._remember(id_, outcome)
            self._unsynced += 1
        self.sync_if_due()

    def sync_if_due(self) -> None:
        with self._lock, self._writing():
            is_late = time.monotonic() - self._synced_at >= _SYNC_SECONDS
            if self._unsynced >= _SYNC_ITEMS or (self._unsynced and is_late):
                os.fsync(self._file.fileno())
                self._unsynced, self._synced_at = 0, time.monotonic()

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def discard(self) -> None:
        self.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self.folder.parent.rmdir()

    def _resume(self, outcome_type: Any, restart: bool) -> None:
        self._file.seek(0)
        saved = b"" if restart else self._file.readall()
        complete_lines = saved[: saved.rfind(b"\n") + 1]  # A kill may have torn the last line.
        if not complete_lines:
            shutil.rmtree(self.replies.root, ignore_errors=True)
            self._file.truncate(0)
            self._append(self.header)
            return
        first, *lines = complete_lines.split(b"\n")
        header = _parse_header(first)
        if header is None or header.fingerprint != self.header.fingerprint:
            problem = "is damaged or in another format"
            raise InputError(f"the checkpoint in {self.folder} {problem}; --restart replaces it")
        self.header = header
        self._file.truncate(len(complete_lines))
        for text in lines:
            with suppress(ValueError, msgspec.MsgspecError):  # The item is run again.
                line = msgspec.json.decode(text, type=_Line)
                if line.failure is None:
                    self._remember(line.id, msgspec.json.decode(line.outcome, type=outcome_type))
                else:
                    self._remember(line.id, Failure(line.failure))

    def _remember(self, id_: str, outcome: object) -> None:
        self.failures.pop(id_, None)
        if isinstance(outcome, Failure):
            self.failures[id_] = outcome.reason
        else:
            self.outcomes[id_] = outcome

    def _append(self, line: Struct) -> None:
        append(self._file, msgspec.json.encode(line) + b"\n")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise cannot("write a checkpoint in", self.folder, error) from error


def checkpoints_in(parent: Path) -> Iterator[tuple[Path, CheckpointHeader]]:
    """Yield the folder and header of each checkpoint that has an outcome."""
    for path in sorted(parent.glob(f"*/{_FILE}")):
        with suppress(OSError), path.open("rb") as file:
            header = _parse_header(file.readline())
            if header and any(b'"outcome":' in line for line in file):
                yield path.parent, header


def _parse_header(line: bytes) -> CheckpointHeader | None:
    try:
        return msgspec.json.decode(line, type=CheckpointHeader)
    except (ValueError, msgspec.MsgspecError):
        return None
