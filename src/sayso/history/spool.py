"""Buffers entries on the local disk while the database is unavailable."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from sayso.core.config import data_folder
from sayso.core.errors import UnavailableError
from sayso.core.files import write_atomically
from sayso.core.settings import Settings
from sayso.history.entry import HistoryEntry, decode_entry
from sayso.history.redaction import as_stored


class Spool:
    def __init__(self, settings: Settings, database: str) -> None:
        digest = hashlib.blake2b(database.encode(errors="replace"), digest_size=8).hexdigest()
        self._folder = data_folder(settings) / "spool" / digest
        self._settings = settings

    def put(self, entry: HistoryEntry) -> None:
        """Write the entry, replacing an earlier state of it."""
        data = msgspec.json.encode(as_stored(entry, self._settings))
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._folder / f"{entry.id}.json", data, private=True)
        except OSError as error:
            raise UnavailableError(f"cannot write to {self._folder}: {error.strerror}") from error

    def __iter__(self) -> Iterator[HistoryEntry]:
        """Yield the entries, oldest first. Unreadable files stay, for a newer sayso."""
        for path in sorted(self._folder.glob("*.json")):
            try:
                entry = decode_entry(path.read_bytes())
            except (OSError, msgspec.MsgspecError):
                continue
            yield entry

    def __len__(self) -> int:
        return sum(1 for _ in self._folder.glob("*.json"))

    def discard(self, entry: HistoryEntry) -> None:
        with suppress(OSError):
            (self._folder / f"{entry.id}.json").unlink()
