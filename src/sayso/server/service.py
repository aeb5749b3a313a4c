"""What the API, the proxy and the dashboard share: checks, the history and background tasks."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sayso.core.case import Case
from sayso.core.errors import SaysoError, UnavailableError, internal_error
from sayso.core.policy import APPROVALS, decision_for_automatic_check
from sayso.core.report import Report
from sayso.core.settings import Settings
from sayso.core.severity import is_serious
from sayso.history.database import HistoryStore
from sayso.history.entry import HistoryEntry, Origin, entry_for
from sayso.history.retention import delete_expired
from sayso.history.webhook import Webhook
from sayso.server.check_queue import BusyError, CheckQueue
from sayso.server.conversation.recheck import finish_or_recheck
from sayso.server.history_writer import HistoryWriter
from sayso.server.memory import release_free_memory
from sayso.server.metrics import Metrics

_LOG = logging.getLogger("sayso")
_WARM_UP = Case(response="import json\n\nprint(json.dumps(1))\n", language="python")
_SECONDS_TO_FINISH = 5
_MAX_RULES_LOGGED = 3


class CheckResult(NamedTuple):
    """A finished entry, and the error that stopped its check, if one did."""

    entry: HistoryEntry
    error: Exception | None


class CheckProgress(NamedTuple):
    """The stages of a background check. None of these futures fails."""

    queued: Future[HistoryEntry]
    checked: Future[CheckResult]
    stored: Future[None]


class CheckService:
    def __init__(self, settings: Settings, address: str = "") -> None:
        self.settings = settings
        self._address = address
        self.history = HistoryStore(settings)
        self._webhook = Webhook(self.history)
        self.check_queue = CheckQueue(settings)
        self.writer = HistoryWriter(self.history)
        self.metrics = Metrics(self.check_queue, self.writer)
        self._stopping = threading.Event()
        self.check_queue.submit(_WARM_UP, urgent=False)
        self._repeat(self.writer.renew_leases, 1)
        self._repeat(self._resume, 1)
        self._repeat(lambda: self._webhook.deliver_due(60), 0.5)
        self._repeat(lambda: delete_expired(self.history, 30), 60)
        self._repeat(release_free_memory, 5)

    async def check(self, case: Case) -> Report:
        """Check a case. Raises BusyError if the queue is full, and InputError for a bad case."""
        return await asyncio.wrap_future(self._submit(case, urgent=True))

    async def check_and_record(self, case: Case, origin: Origin) -> Report:
        """Check a case, and return its report once that is durable."""
        entry = await asyncio.to_thread(entry_for, case, origin, await self.check(case))
        self._count_and_log(entry)
        stored = await asyncio.wrap_future(self.writer.write(entry))
        assert stored.report
        return stored.report

    def check_in_background(
        self, entry: HistoryEntry, urgent: bool, admitted: bool = False, must_store: bool = False
    ) -> CheckProgress:
        """Check and record an entry, whatever goes wrong and whether or not anyone waits.

        `admitted` is as for `CheckQueue.submit`, and `must_store` as for `HistoryWriter.write`.
        """
        progress = CheckProgress(Future(), Future(), Future())

        def finish(done: HistoryEntry, error: Exception | None = None) -> None:
            self._count_and_log(done)
            stored = self.writer.write(done, must_store)
            stored.add_done_callback(lambda _: progress.stored.set_result(None))
            progress.checked.set_result(CheckResult(done, error))

        def begin(pending: HistoryEntry) -> None:
            assert pending.case
            try:
                check = self._submit(pending.case, urgent, admitted)
            except BusyError as error:
                finish(pending.with_failure(str(error)), error)
            else:
                check.add_done_callback(partial(on_checked, pending))

        def on_checked(pending: HistoryEntry, check: Future[Report]) -> None:
            try:
                updated = finish_or_recheck(pending, check.result())
            except Exception as error:
                why = str(error) if isinstance(error, SaysoError) else internal_error(error)
                finish(pending.with_failure(why), error)
            else:
                (begin if updated.is_pending else finish)(updated)

        if entry.is_pending and entry.case:
            self.writer.write(entry).add_done_callback(lambda _: progress.queued.set_result(entry))
            begin(entry)
        else:
            progress.stored.add_done_callback(lambda _: progress.queued.set_result(entry))
            finish(entry)
        return progress

    def stop(self) -> None:
        """Stop the service. Unfinished checks stay in the history, for the next server."""
        self._stopping.set()
        self.check_queue.stop(_SECONDS_TO_FINISH)
        self.writer.stop()
        self._webhook.close()
        self.history.close()

    def _count_and_log(self, done: HistoryEntry) -> None:
        """Update the metrics and log a failure. Only rules are named, as messages quote input."""
        self.metrics.count(done)
        if done.report and self._passes(done.report, done.origin):
            return
        findings = done.report.findings if done.report else ()
        rules = dict.fromkeys(each.rule for each in findings if is_serious(each))
        decision = done.report.decision.replace("_", " ") if done.report else "unchecked"
        why = f" ({', '.join(list(rules)[:_MAX_RULES_LOGGED])})" if rules else ""
        _LOG.info("%s%s: %s/interactions/%s", decision.capitalize(), why, self._address, done.id)

    def _passes(self, report: Report, origin: Origin) -> bool:
        if origin == "proxy":
            return decision_for_automatic_check(report.decision, self.settings) in APPROVALS
        return report.ok

    def _submit(self, case: Case, urgent: bool, admitted: bool = False) -> Future[Report]:
        try:
            return self.check_queue.submit(case, urgent, admitted)
        except BusyError:
            self.metrics.refused.inc()
            raise

    def _resume(self) -> None:
        # Use half of the free capacity, so that new answers still fit.
        room = self.check_queue.capacity(urgent=False)
        for entry in self.writer.recover(room // 2 or room):
            self.check_in_background(entry, urgent=False)

    def _repeat(self, task: Callable[[], object], pause: float) -> None:
        def run() -> None:
            while not self._stopping.is_set():
                try:
                    with suppress(UnavailableError):  # The history writer logs outages.
                        task()
                except Exception:
                    _LOG.exception("A background task failed, and will be tried again.")
                self._stopping.wait(pause)

        threading.Thread(target=run, name="maintenance", daemon=True).start()
