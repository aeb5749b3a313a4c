"""One call on its way back to the client."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

import aiohttp
import msgspec
from starlette.types import Send

from sayso.core.policy import APPROVALS, unpicked_decision
from sayso.core.report import SEVERITIES, Report
from sayso.history.entry import Entry
from sayso.llm.dialects import Dialect
from sayso.server.proxy.cases import Exchange, entry_of
from sayso.server.proxy.headers import LARGEST_BODY, Pairs, for_client, too_long
from sayso.server.replies import Problem
from sayso.server.service import Progress, Service

_HELD = 422
"""No provider's client tries again after it."""
_SECONDS_FOR_THE_HISTORY = 0.5
_FINDINGS_TOLD = 3
_READERS = ThreadPoolExecutor(8, "reading")
"""Not the loop's own threads, which may all be waiting for the database."""


class Call:
    def __init__(self, service: Service, send: Send, dialect: Dialect | None) -> None:
        self.exchange: Exchange | None = None
        """None for a request that asks no model for an answer, which is only passed on."""
        self._service = service
        self._send = send
        self._dialect = dialect
        self._status = 0
        self._headers: Pairs = []
        self._body = bytearray()
        self._is_holding = self._is_whole = False
        self._unreachable: str | None = None

    async def fetch(
        self, asking: AbstractAsyncContextManager[aiohttp.ClientResponse], name: str, gate: bool
    ) -> None:
        try:
            async with asking as reply:
                self._status, self._headers = reply.status, for_client(reply.raw_headers)
                if self.exchange:
                    self.exchange.reply_encoding = reply.headers.get("content-encoding", "")
                    if not 200 <= reply.status < 300:
                        self.exchange.failure = f"{name} answered {reply.status}"
                self._is_holding = gate and self._is_read
                if not self._is_holding:
                    await self._start()
                async for chunk in reply.content.iter_any():
                    await self._pass_on(chunk)
                self._is_whole = True
        except (aiohttp.ClientError, OSError, TimeoutError, ValueError) as error:
            # The library's own messages quote the address, which may hold a key.
            if not self._status:
                self._unreachable = f"{name} {_trouble(error)}"

    async def conclude(self) -> None:
        """After the reply's last byte, or after one side has hung up."""
        if not self.exchange:
            await self._end()
            return
        following = asyncio.create_task(self._follow(self.exchange))
        if self._is_holding:
            await self._decide(following)
        else:
            # The end waits a moment, so that the id can be looked up and survives a crash.
            await _within(_SECONDS_FOR_THE_HISTORY, following, lambda steps: steps.promised)
            await self._end()
        await following

    async def _end(self) -> None:
        if self._unreachable:
            await self.refuse(502, "sayso_upstream_failed", self._unreachable)
        elif self._is_whole:  # Otherwise the connection drops, as the upstream's did.
            await self._send_body(b"", more=False)

    async def refuse(
        self, status: int, code: str, message: str, marks: Sequence[tuple[bytes, bytes]] = ()
    ) -> None:
        body = (
            self._dialect.error_body(status, code, f"sayso: {message}")
            if self._dialect
            else msgspec.json.encode(Problem(message))
        )
        self._status, self._headers = status, [(b"content-type", b"application/json")]
        await self._start(marks)
        await self._send_body(body, more=False)

    @property
    def _is_read(self) -> bool:
        return self.exchange is not None and self.exchange.failure is None

    async def _pass_on(self, chunk: bytes) -> None:
        if not self._is_holding:
            await self._send_body(chunk)
        if self.exchange and self._is_read:
            self._body += chunk
            if len(self._body) > LARGEST_BODY:
                self.exchange.failure = str(too_long())
                if self._is_holding:
                    await self._release(None)
                self._body.clear()

    async def _follow(self, exchange: Exchange) -> Progress:
        exchange.reply = bytes(self._body)
        if not self._status:
            exchange.failure = self._unreachable or "the client left before the answer began"
        entry = await asyncio.get_running_loop().run_in_executor(_READERS, entry_of, exchange)
        return self._service.follow(entry, urgent=self._is_holding)

    async def _decide(self, following: Awaitable[Progress]) -> None:
        patience = self._service.settings.server.gate_timeout
        entry: Entry | None = await _within(patience, following, lambda steps: steps.checked)
        await _within(
            _SECONDS_FOR_THE_HISTORY,
            following,
            lambda steps: steps.stored if entry else steps.promised,
        )
        report = entry.report if entry and entry.status != "unchecked" else None
        if report and unpicked_decision(report.decision, self._service.settings) not in APPROVALS:
            self._service.metrics.held.inc()
            await self.refuse(_HELD, "sayso_held", _why_held(report), _marks(entry))
            return
        await self._release(entry)
        await self._end()

    async def _release(self, entry: Entry | None) -> None:
        self._is_holding = False
        await self._start(_marks(entry))
        await self._send_body(bytes(self._body))

    async def _start(self, marks: Sequence[tuple[bytes, bytes]] = ()) -> None:
        headers = self._headers
        if self.exchange:
            # With no length given, the reply ends when we say so.
            headers = [pair for pair in headers if pair[0] != b"content-length"]
            headers += [(b"x-sayso-interaction", self.exchange.id.encode()), *marks]
        await self._send(
            {"type": "http.response.start", "status": self._status, "headers": headers}
        )

    async def _send_body(self, body: bytes, more: bool = True) -> None:
        await self._send({"type": "http.response.body", "body": body, "more_body": more})


async def _within(
    seconds: float, following: Awaitable[Progress], step: Callable[[Progress], Future[Any]]
) -> Any:
    """The step's result, or None if it is late. The time to read the call counts too."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            steps = await asyncio.shield(following)
            return await asyncio.shield(asyncio.wrap_future(step(steps)))
    return None


def _marks(entry: Entry | None) -> Pairs:
    """The headers that give the gate's result. `entry` is None if its check has not ended."""
    marks = [(b"x-sayso-decision", (entry.decision if entry else "unchecked").encode())]
    if entry and entry.report and (coverage := entry.report.coverage):
        counts = (f"{name}={n}" for name, n in msgspec.structs.asdict(coverage).items())
        marks.append((b"x-sayso-coverage", ", ".join(counts).encode()))
    return marks


def _trouble(error: Exception) -> str:
    match error:
        case aiohttp.ClientSSLError():
            return "has no certificate that this system trusts"
        case TimeoutError():
            return "did not answer in time"
        case aiohttp.ClientConnectorError():
            return "could not be reached"
    return "broke off before it answered"


def _why_held(report: Report) -> str:
    worst = sorted(report.findings, key=lambda finding: SEVERITIES.index(finding.severity))
    told = [f"{each.message}. {each.suggestion or ''}".strip() for each in worst[:_FINDINGS_TOLD]]
    why = " ".join(told) or f"{'; '.join(report.reasons)}."
    if report.decision == "unverified":
        why = f"It is unverified: {'; '.join(report.reasons)}."
    return f"this answer was held. {why} See /interactions/{report.id}"
