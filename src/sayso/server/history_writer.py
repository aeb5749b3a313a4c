"""Gets every entry into the history, or onto the local disk until the history is back."""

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
from sayso.history.database import History
from sayso.history.entry import Entry
from sayso.history.recording import record
from sayso.history.spool import Spool

_LOG = logging.getLogger("sayso")
_AT_ONCE = 200
_FAILURES_A_ROUND = 3
_LEAST_FREE = MEGABYTE


class Keeper:
    """One thread writes whatever has piled up in one transaction, so no check waits for a disk."""

    def __init__(self, history: History) -> None:
        self._history = history
        self.spool = Spool(history.settings, history.name)
        self.is_up = True
        self.lost = 0
        self._owner = new_id()
        self._in_hand: set[str] = set()
        self._insisted: set[str] = set()
        self._unsaved: dict[str, Entry] = {}
        self._folder = data_folder(history.settings)
        self._inbox: SimpleQueue[tuple[Entry, Future[Entry]] | None] = SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="history", daemon=True)
        self._writer.start()

    @property
    def has_room(self) -> bool:
        """Whether a new entry can be expected to be stored, so that its id may be handed out."""
        if self._unsaved:
            return False
        if self.is_up and self._history.name.startswith("postgres"):
            return True
        with suppress(OSError):
            return shutil.disk_usage(self._folder).free >= _LEAST_FREE
        return True

    def keep(self, entry: Entry, insist: bool = False) -> Future[Entry]:
        """Done once the entry would survive a crash. A pending one must be kept again, finished.

        With `insist`, a finished one that fits nowhere waits in memory until it does.
        """
        if entry.is_pending:
            self._in_hand.add(entry.id)
        elif insist:
            self._insisted.add(entry.id)
        kept: Future[Entry] = Future()
        kept.set_running_or_notify_cancel()
        self._inbox.put((entry, kept))
        return kept

    def hold_on(self) -> None:
        """Renews the hold on our pending entries, and so finds out whether the database is up."""
        try:
            pending_checks.keep_holding(self._history, self._owner, self._in_hand.copy())
        except UnavailableError as error:
            self._note_outage(error)
            return
        if not self.is_up:
            _LOG.info("The history answers again.")
        self.is_up = True

    def recover(self, most: int) -> list[Entry]:
        """Stores what the spool holds, and gives the entries that a dead server left behind."""
        if not self.is_up:
            return []
        left, failures = [], 0
        spooled = (entry for entry in self.spool if entry.id not in self._in_hand)
        for entry in map(pending_checks.resumed, islice(spooled, _AT_ONCE)):
            if entry.is_pending:
                left.append(entry)
                continue
            try:
                record(self._history, [entry])
                self.spool.discard(entry)
            except UnavailableError as error:
                if (failures := failures + 1) == _FAILURES_A_ROUND:
                    raise error
        left += pending_checks.take_over(self._history, self._owner, max(0, most - len(left)))
        return list({e.id: e for e in left[:most] if e.id not in self._in_hand}.values())

    def stop(self) -> None:
        self._inbox.put(None)
        self._writer.join()
        with suppress(UnavailableError):
            if self.is_up:
                pending_checks.release(self._history, self._owner)

    def _write(self) -> None:
        while True:
            group = []
            with suppress(Empty):
                group.append(self._inbox.get(timeout=1 if self._unsaved else None))
            group += (self._inbox.get() for _ in range(min(_AT_ONCE, self._inbox.qsize())))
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
                self._note_loss(error)
            del self._unsaved[entry.id]
            self._in_hand.discard(entry.id)

    def _store(self, group: Sequence[tuple[Entry, Future[Entry]]]) -> None:
        # Of two states of one entry, the later stands for both.
        latest = {entry.id: entry for entry, _ in group}
        try:
            stored = {entry.id: entry for entry in self._save(list(latest.values()))}
        except Exception as error:
            if len(group) > 1:  # So that one entry's fault costs no other.
                for item in group:
                    self._store([item])
                return
            [(entry, kept)] = group
            if entry.id in self._insisted and isinstance(error, UnavailableError):
                self._hold_in_memory(entry, error)
            elif not entry.is_pending:
                self._note_loss(error)
            kept.set_exception(error)
        else:
            for entry, kept in group:
                kept.set_result(stored[entry.id])
        finished = {entry.id for entry in latest.values() if not entry.is_pending}
        self._insisted -= finished
        self._in_hand -= finished - self._unsaved.keys()

    def _hold_in_memory(self, entry: Entry, error: UnavailableError) -> None:
        if entry.is_pending:
            return
        if not self._unsaved:
            _LOG.error("The proxy gives out no ids until it can store them: %s", error)
        self._unsaved[entry.id] = entry

    def _note_loss(self, error: Exception) -> None:
        self.lost += 1
        _LOG.error("An interaction could not be stored: %s", type(error).__name__)

    def _save(self, entries: list[Entry]) -> list[Entry]:
        pending = [entry for entry in entries if entry.is_pending]
        finished = [entry for entry in entries if not entry.is_pending]
        if self.is_up:
            try:
                pending_checks.enqueue(self._history, pending, self._owner)
                recorded = record(self._history, finished) if finished else []
            except UnavailableError as error:
                self._note_outage(error)
            else:
                for entry in entries:
                    self.spool.discard(entry)
                return pending + recorded
        for entry in entries:
            self.spool.put(entry)
        return entries

    def _note_outage(self, error: UnavailableError) -> None:
        if self.is_up:
            _LOG.warning("Keeping interactions on the local disk for now, as %s", error)
        self.is_up = False
