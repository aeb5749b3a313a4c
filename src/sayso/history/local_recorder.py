"""Records reports from the command line, where no server does the maintenance."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

from sayso.core.case import Case
from sayso.core.errors import UnavailableError
from sayso.core.report import Report
from sayso.history.database import HistoryStore
from sayso.history.entry import entry_for
from sayso.history.recording import record
from sayso.history.retention import delete_expired
from sayso.history.spool import Spool
from sayso.history.webhook import Webhook

_MAINTENANCE_SECONDS = 5


class LocalRecorder:
    """Records reports. If the database fails, it spools them to disk and calls `warn`."""

    def __init__(self, history: HistoryStore, warn: Callable[[str], None]) -> None:
        self._history = history
        self._webhook = Webhook(history)
        self._spool = Spool(history.settings, history.name)
        self._warn = warn
        self._is_up = self._can_spool = True

    def record(self, checked: Sequence[tuple[Case, Report]]) -> list[Report]:
        entries = [entry_for(case, "cli", report) for case, report in checked]
        if self._is_up:
            try:
                entries = record(self._history, entries)
            except UnavailableError as error:
                self._is_up = False
                self._warn(f"{error}; the next `--record` or server will try again")
        try:
            for entry in entries if self._can_spool and not self._is_up else ():
                self._spool.put(entry)
        except UnavailableError as error:
            self._can_spool = False
            self._warn(f"{error}; reports from here on are not recorded at all")
        return [entry.report for entry in entries if entry.report]

    def finish(self) -> None:
        """Flush the spool, send webhooks and apply retention, each for a few seconds at most."""
        with closing(self._webhook):
            try:
                if self._is_up:
                    self._flush_spool()
                    self._webhook.deliver_due(_MAINTENANCE_SECONDS)
                    delete_expired(self._history, _MAINTENANCE_SECONDS)
            except UnavailableError as error:
                self._warn(str(error))

    def _flush_spool(self) -> None:
        deadline = time.monotonic() + _MAINTENANCE_SECONDS
        for entry in self._spool:
            if time.monotonic() > deadline:
                return
            if not entry.is_pending:  # Pending entries are left for a server to check.
                record(self._history, [entry])
                self._spool.discard(entry)
