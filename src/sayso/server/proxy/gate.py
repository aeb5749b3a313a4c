"""Which calls the gate admits, and which answers it holds back."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from sayso.code.unknowns import NOT_RUN, UNFINISHED_RUN
from sayso.core.errors import InputError, UnavailableError
from sayso.core.policy import APPROVALS, decision_for_automatic_check
from sayso.core.report import Report
from sayso.core.settings import Settings
from sayso.core.severity import worst_first
from sayso.core.unknowns import OUTAGE
from sayso.llm.wire_formats.body import parse_json
from sayso.server.check_queue import BusyError
from sayso.server.proxy.cases import NOTHING_TO_CHECK, Exchange
from sayso.server.proxy.headers import REDIRECTED, TOO_LONG, UNKNOWN_ENCODING, decompress
from sayso.server.service import CheckResult

PERMANENT = 422
"""No provider's client retries after this status."""
TRANSIENT = 503
_PERMANENT_FAILURES = (REDIRECTED, TOO_LONG, UNKNOWN_ENCODING)
_TRANSIENT_FAILURES = (OUTAGE.code, NOT_RUN.code, UNFINISHED_RUN.code)
_MAX_FINDINGS = 3


class Rejection(NamedTuple):
    """The error that a client gets in place of an answer."""

    status: int
    code: str
    message: str


class ProxyGate:
    """Admits calls and holds back answers. A call keeps its slot until its check ends."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.fails_closed = settings.server.gate_failure == "hold"
        self._slots = asyncio.Semaphore(settings.server.queue)

    async def admit(self, exchange: Exchange) -> Rejection | None:
        """Wait for a slot, which `release` frees. Return a rejection if there is none in time."""
        if not self.fails_closed:
            return None
        if _runs_in_background(exchange):
            why = "the gate cannot check an answer that is fetched later; leave `background` off"
            return Rejection(PERMANENT, "sayso_refused", why)
        try:
            async with asyncio.timeout(self._settings.server.gate_timeout):
                await self._slots.acquire()
        except TimeoutError:
            return Rejection(TRANSIENT, "sayso_busy", f"the model was not asked, as {BusyError()}")
        return None

    def release(self) -> None:
        if self.fails_closed:
            self._slots.release()

    def rejection_for(self, result: CheckResult | None) -> Rejection | None:
        """Return the rejection for an answer, or None. `result` is None if its check is late."""
        report = result.entry.report if result else None
        if report and report.decision != "incomplete":
            if decision_for_automatic_check(report.decision, self._settings) in APPROVALS:
                return None
            message = f"this answer was held. {_describe_findings(report)}"
            return Rejection(PERMANENT, "sayso_held", message)
        if not self.fails_closed or (result and result.entry.failure == NOTHING_TO_CHECK):
            return None
        status, why = self._failure(result)
        message = f"this answer was held, as it could not be checked: {why.rstrip('.')}."
        return Rejection(status, "sayso_unchecked", message)

    def _failure(self, result: CheckResult | None) -> tuple[int, str]:
        if result is None:
            return TRANSIENT, f"its check took over {self._settings.server.gate_timeout:g} seconds"
        if report := result.entry.report:
            failed = [each for each in report.unchecked if each.failed]
            permanent = [each for each in failed if each.code not in _TRANSIENT_FAILURES]
            return PERMANENT if permanent else TRANSIENT, (permanent or failed)[0].reason
        why = result.entry.failure or ""
        is_permanent = isinstance(result.error, InputError) or why in _PERMANENT_FAILURES
        return PERMANENT if is_permanent else TRANSIENT, why


def _runs_in_background(exchange: Exchange) -> bool:
    """Whether the answer would be fetched later. A streamed reply still carries it."""
    with suppress(UnavailableError, ValueError, RecursionError):
        body = decompress(exchange.request, exchange.request_encoding)
        request = parse_json(body) if b'"background"' in body else None
        if isinstance(request, dict):
            return request.get("background") is True and not request.get("stream")
    return False


def _describe_findings(report: Report) -> str:
    if report.decision == "unverified":
        return f"It is unverified: {'; '.join(report.reasons)}."
    worst = worst_first(report.findings)[:_MAX_FINDINGS]
    messages = [f"{each.message}. {each.suggestion or ''}".strip() for each in worst]
    return " ".join(messages) or f"{'; '.join(report.reasons)}."
