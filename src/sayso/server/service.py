"""What the API, the proxy and the dashboard share: the checks, the history and their upkeep."""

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
from sayso.core.policy import APPROVALS, unpicked_decision
from sayso.core.report import Report
from sayso.core.settings import Settings
from sayso.history.categories import is_serious
from sayso.history.database import History
from sayso.history.entry import Entry, Origin, entry_for
from sayso.history.retention import forget_the_old
from sayso.history.webhook import Webhook
from sayso.server.check_queue import BusyError, Checking
from sayso.server.history_writer import Keeper
from sayso.server.memory import give_back_free_memory
from sayso.server.metrics import Metrics
from sayso.server.proxy.conclusion import concluded

_LOG = logging.getLogger("sayso")
_WARM_UP = Case(response="import json\n\nprint(json.dumps(1))\n", language="python")
_SECONDS_TO_FINISH = 5
_RULES_TOLD = 3


class Ended(NamedTuple):
    """A finished entry, and the error that stopped its check, if one did."""

    entry: Entry
    error: Exception | None


class Progress(NamedTuple):
    """The steps of a check that goes on by itself. None of them fails."""

    promised: Future[Entry]
    checked: Future[Ended]
    stored: Future[None]


class Service:
    def __init__(self, settings: Settings, address: str = "") -> None:
        self.settings = settings
        self._address = address
        self.history = History(settings)
        self._webhook = Webhook(self.history)
        self.checking = Checking(settings)
        self.keeper = Keeper(self.history)
        self.metrics = Metrics(self.checking, self.keeper)
        self._stopping = threading.Event()
        self.checking.submit(_WARM_UP, urgent=False)
        self._repeat(self.keeper.hold_on, 1)
        self._repeat(self._resume, 1)
        self._repeat(lambda: self._webhook.deliver_due(60), 0.5)
        self._repeat(lambda: forget_the_old(self.history, 30), 60)
        self._repeat(give_back_free_memory, 5)

    async def check(self, case: Case) -> Report:
        """Raises BusyError when there is no room, and InputError as a checker does."""
        return await asyncio.wrap_future(self._submit(case, urgent=True))

    async def check_and_record(self, case: Case, origin: Origin) -> Report:
        """It returns only once the report would survive a crash."""
        entry = await asyncio.to_thread(entry_for, case, origin, await self.check(case))
        self._note(entry)
        kept = await asyncio.wrap_future(self.keeper.keep(entry))
        assert kept.report
        return kept.report

    def follow(
        self, entry: Entry, urgent: bool, admitted: bool = False, insist: bool = False
    ) -> Progress:
        """Check and record an entry, whatever goes wrong and whether or not anyone waits.

        `admitted` is as for `Checking.submit`, and `insist` as for `Keeper.keep`.
        """
        progress = Progress(Future(), Future(), Future())

        def finish(done: Entry, error: Exception | None = None) -> None:
            self._note(done)
            kept = self.keeper.keep(done, insist)
            kept.add_done_callback(lambda _: progress.stored.set_result(None))
            progress.checked.set_result(Ended(done, error))

        def begin(pending: Entry) -> None:
            assert pending.case
            try:
                check = self._submit(pending.case, urgent, admitted)
            except BusyError as error:
                finish(pending.with_failure(str(error)), error)
            else:
                check.add_done_callback(partial(conclude, pending))

        def conclude(pending: Entry, check: Future[Report]) -> None:
            try:
                following = concluded(pending, check.result())
            except Exception as error:
                why = str(error) if isinstance(error, SaysoError) else internal_error(error)
                finish(pending.with_failure(why), error)
            else:
                (begin if following.is_pending else finish)(following)

        if entry.is_pending and entry.case:
            self.keeper.keep(entry).add_done_callback(lambda _: progress.promised.set_result(entry))
            begin(entry)
        else:
            progress.stored.add_done_callback(lambda _: progress.promised.set_result(entry))
            finish(entry)
        return progress

    def stop(self) -> None:
        """Checks that are not done soon stay in the history, for the next server to take up."""
        self._stopping.set()
        self.checking.stop(_SECONDS_TO_FINISH)
        self.keeper.stop()
        self._webhook.close()
        self.history.close()

    def _note(self, done: Entry) -> None:
        """The line names only rules: a finding's message would quote the user's text."""
        self.metrics.count(done)
        if done.report and self._passes(done.report, done.origin):
            return
        findings = done.report.findings if done.report else ()
        rules = dict.fromkeys(each.rule for each in findings if is_serious(each))
        decision = done.report.decision.replace("_", " ") if done.report else "unchecked"
        why = f" ({', '.join(list(rules)[:_RULES_TOLD])})" if rules else ""
        _LOG.info("%s%s: %s/interactions/%s", decision.capitalize(), why, self._address, done.id)

    def _passes(self, report: Report, origin: Origin) -> bool:
        if origin == "proxy":
            return unpicked_decision(report.decision, self.settings) in APPROVALS
        return report.ok

    def _submit(self, case: Case, urgent: bool, admitted: bool = False) -> Future[Report]:
        try:
            return self.checking.submit(case, urgent, admitted)
        except BusyError:
            self.metrics.refused.inc()
            raise

    def _resume(self) -> None:
        # Half of the room, so that new answers still find some.
        for entry in self.keeper.recover(
            self.checking.room(urgent=False) // 2 or self.checking.room(urgent=False)
        ):
            self.follow(entry, urgent=False)

    def _repeat(self, chore: Callable[[], object], pause: float) -> None:
        def run() -> None:
            while not self._stopping.is_set():
                try:
                    with suppress(UnavailableError):  # The keeper reports an outage, and once.
                        chore()
                except Exception:
                    _LOG.exception("A chore failed, and will be tried again.")
                self._stopping.wait(pause)

        threading.Thread(target=run, name="upkeep", daemon=True).start()
