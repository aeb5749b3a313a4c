"""Writes every entry to the history, or to the local disk while the history is unavailable."""

import logging
import shutil
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue

from sayso.core.config import data_folder
from sayso.core.errors import UnavailableError
from sayso.core.ids import new_id
from sayso.core.limits import MEGABYTE
from sayso.history import pending_checks
from sayso.history.database import HistoryStore
from sayso.history.entry import HistoryEntry
from sayso.history.recording import record
from sayso.history.spool import Spool

_LOG = logging.getLogger("sayso")
_BATCH_SIZE = 200
_MAX_FAILURES_PER_ROUND = 3
_MIN_FREE_BYTES = MEGABYTE


class HistoryWriter:
    """Writes queued entries in batches on one thread, so that no check waits for the disk."""

    def __init__(self, history: HistoryStore) -> None:
        self._history = history
        self.spool = Spool(history.settings, history.name)
        self.is_up = True
        self.lost = 0
        self._owner = new_id()
        self._in_progress: set[str] = set()
        self._must_store: set[str] = set()
        self._unsaved: dict[str, HistoryEntry] = {}
        self._folder = data_folder(history.settings)
        self._inbox: SimpleQueue[tuple[HistoryEntry, Future[HistoryEntry]] | None] = SimpleQueue()
        self._writer = threading.Thread(target=self._run, name="history", daemon=True)
        self._writer.start()

    @property
    def can_store(self) -> bool:
        """Whether a new entry can be expected to be stored, so that its id may be handed out."""
        if self._unsaved:
            return False
        if self.is_up and self._history.name.startswith("postgres"):
            return True
        with suppress(OSError):
            return shutil.disk_usage(self._folder).free >= _MIN_FREE_BYTES
        return True

    def write(self, entry: HistoryEntry, must_store: bool = False) -> Future[HistoryEntry]:
        """Queue the entry, and return a future that is done once it is durable.

        A pending entry must be written again when it is finished. With `must_store`, a finished
        entry that cannot be stored anywhere waits in memory until it can.
        """
        if entry.is_pending:
            self._in_progress.add(entry.id)
        elif must_store:
            self._must_store.add(entry.id)
        future: Future[HistoryEntry] = Future()
        future.set_running_or_notify_cancel()
        self._inbox.put((entry, future))
        return future

    def renew_leases(self) -> None:
        """Renew the leases on our pending entries, which also shows whether the database is up."""
        try:
            pending_checks.renew_leases(self._history, self._owner, self._in_progress.copy())
        except UnavailableError as error:
            self._log_outage(error)
            return
        if not self.is_up:
            _LOG.info("The history answers again.")
        self.is_up = True

    def recover(self, limit: int) -> list[HistoryEntry]:
        """Store the spooled entries, and return the pending ones that a dead server left."""
        if not self.is_up:
            return []
        abandoned, failures = [], 0
        spooled = (entry for entry in self.spool if entry.id not in self._in_progress)
        for entry in map(pending_checks.resumed, islice(spooled, _BATCH_SIZE)):
            if entry.is_pending:
                abandoned.append(entry)
                continue
            try:
                record(self._history, [entry])
                self.spool.discard(entry)
            except UnavailableError as error:
                if (failures := failures + 1) == _MAX_FAILURES_PER_ROUND:
                    raise error
        room = max(0, limit - len(abandoned))
        abandoned += pending_checks.take_over(self._history, self._owner, room)
        return list({e.id: e for e in abandoned[:limit] if e.id not in self._in_progress}.values())

    def stop(self) -> None:
        self._inbox.put(None)
        self._writer.join()
        with suppress(UnavailableError):
            if self.is_up:
                pending_checks.release(self._history, self._owner)

    def _run(self) -> None:
        while True:
            group = []
            with suppress(Empty):
                group.append(self._inbox.get(timeout=1 if self._unsaved else None))
            group += (self._inbox.get() for _ in range(min(_BATCH_SIZE, self._inbox.qsize())))
            self._store_unsaved()
            if items := [item for item in group if item]:
                self._store(items)
            if None in group:
                return

    def _store_unsaved(self) -> None:
        for entry in list(self._unsaved.values()):
            try:
                self._save([entry])
            except UnavailableError:
                return
            except Exception as error:
                self._log_loss(error)
            del self._unsaved[entry.id]
            self._in_progress.discard(entry.id)

    def _store(self, group: Sequence[tuple[HistoryEntry, Future[HistoryEntry]]]) -> None:
        # If an entry is queued twice, its later state wins.
        latest = {entry.id: entry for entry, _ in group}
        try:
            stored = {entry.id: entry for entry in self._save(list(latest.values()))}
        except Exception as error:
            if len(group) > 1:  # Retry singly, so that one bad entry does not fail the others.
                for item in group:
                    self._store([item])
                return
            [(entry, future)] = group
            if entry.id in self._must_store and isinstance(error, UnavailableError):
                self._buffer_in_memory(entry, error)
            elif not entry.is_pending:
                self._log_loss(error)
            future.set_exception(error)
        else:
            for entry, future in group:
                future.set_result(stored[entry.id])
        finished = {entry.id for entry in latest.values() if not entry.is_pending}
        self._must_store -= finished
        self._in_progress -= finished - self._unsaved.keys()

    def _buffer_in_memory(self, entry: HistoryEntry, error: UnavailableError) -> None:
        if entry.is_pending:
            return
        if not self._unsaved:
            _LOG.error("The proxy gives out no ids until it can store them: %s", error)
        self._unsaved[entry.id] = entry

    def _log_loss(self, error: Exception) -> None:
        self.lost += 1
        _LOG.error("An interaction could not be stored: %s", type(error).__name__)

    def _save(self, entries: list[HistoryEntry]) -> list[HistoryEntry]:
        pending = [entry for entry in entries if entry.is_pending]
        finished = [entry for entry in entries if not entry.is_pending]
        if self.is_up:
            try:
                pending_checks.enqueue(self._history, pending, self._owner)
                recorded = record(self._history, finished) if finished else []
            except UnavailableError as error:
                self._log_outage(error)
            else:
                for entry in entries:
                    self.spool.discard(entry)
                return pending + recorded
        for entry in entries:
            self.spool.put(entry)
        return entries

    def _log_outage(self, error: UnavailableError) -> None:
        if self.is_up:
            _LOG.warning("Keeping interactions on the local disk for now, as %s", error)
        self.is_up = False
