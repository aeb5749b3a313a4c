"""One call on its way back to the client."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import msgspec
from starlette.types import Send

from sayso.history.entry import Entry
from sayso.llm.wire_formats import Dialect
from sayso.server.proxy.cases import Exchange, entry_of
from sayso.server.proxy.gate import FOR_NOW, Gate
from sayso.server.proxy.headers import LARGEST_BODY, REDIRECTED, TOO_LONG, Pairs, for_client
from sayso.server.replies import RETRY_SECONDS, Problem
from sayso.server.service import Ended, Progress, Service

_SECONDS_FOR_THE_HISTORY = 0.5
_READERS = ThreadPoolExecutor(8, "reading")
"""Not the loop's own threads, which may all be waiting for the database."""


class Call:
    def __init__(
        self, service: Service, send: Send, dialect: Dialect | None, gate: Gate | None
    ) -> None:
        self.exchange: Exchange | None = None
        """None for a request that asks no model for an answer, which is only passed on."""
        self._service = service
        self._send = send
        self._dialect = dialect
        self._gate = gate
        self._status = 0
        self._headers: Pairs = []
        self._body = bytearray()
        self._is_holding = self._is_whole = False
        self._gives_id = service.keeper.has_room
        self._unreachable: str | None = None

    async def fetch(
        self, asking: AbstractAsyncContextManager[aiohttp.ClientResponse], name: str
    ) -> None:
        try:
            async with asking as reply:
                self._status, self._headers = reply.status, for_client(reply.raw_headers)
                if self.exchange:
                    self._meet(self.exchange, reply, name)
                if not self._is_holding:
                    await self._start()
                async for chunk in reply.content.iter_any():
                    await self._pass_on(chunk)
                    if self._is_holding and not self._is_read:
                        return  # It is held whatever follows.
                self._is_whole = True
        except (aiohttp.ClientError, OSError, TimeoutError, ValueError) as error:
            # The library's own messages quote the address, which may hold a key.
            if not self._status:
                self._unreachable = f"{name} {_trouble(error)}"

    async def conclude(self) -> Progress | None:
        """After the reply's last byte, or after one side has hung up. The check may go on."""
        if not self.exchange:
            await self._end()
            return None
        following = asyncio.create_task(self._follow(self.exchange))
        if self._gate and self._is_holding:
            await self._decide(self._gate, self.exchange, following)
        else:
            # The end waits a moment, so that the id can be looked up and survives a crash.
            await _within(_SECONDS_FOR_THE_HISTORY, following, lambda steps: steps.promised)
            await self._end()
        return await following

    async def _end(self) -> None:
        if self._unreachable:
            await self.refuse(502, "sayso_upstream_failed", self._unreachable)
        elif self._is_whole:  # Otherwise the connection drops, as the upstream's did.
            await self._send_body(b"", more=False)

    async def refuse(
        self, status: int, code: str, message: str, entry: Entry | None = None
    ) -> None:
        body = (
            self._dialect.error_body(status, code, f"sayso: {message}")
            if self._dialect
            else msgspec.json.encode(Problem(message))
        )
        self._status, self._headers = status, [(b"content-type", b"application/json")]
        if status == FOR_NOW:
            self._headers.append((b"retry-after", RETRY_SECONDS.encode()))
        await self._start(entry)
        await self._send_body(body, more=False)

    @property
    def _is_read(self) -> bool:
        return self.exchange is not None and self.exchange.failure is None

    @property
    def _fails_closed(self) -> bool:
        return self._gate is not None and self._gate.fails_closed

    def _meet(self, exchange: Exchange, reply: aiohttp.ClientResponse, name: str) -> None:
        """Decide from the reply's head whether to read its body, and whether to hold it."""
        exchange.reply_encoding = reply.headers.get("content-encoding", "")
        if 200 <= reply.status < 300:
            self._is_holding = self._gate is not None
        elif self._fails_closed and _leads_away(reply):
            exchange.failure, self._is_holding = REDIRECTED, True
        else:
            exchange.failure = f"{name} answered {reply.status}"

    async def _pass_on(self, chunk: bytes) -> None:
        if not self._is_holding:
            await self._send_body(chunk)
        if self.exchange and self._is_read:
            self._body += chunk
            if len(self._body) > LARGEST_BODY:
                self.exchange.failure = TOO_LONG
                if self._is_holding and not self._fails_closed:
                    await self._release(None)
                self._body.clear()

    async def _follow(self, exchange: Exchange) -> Progress:
        exchange.reply = bytes(self._body)
        if not self._status:
            exchange.failure = self._unreachable or "the client left before the answer began"
        entry = await asyncio.get_running_loop().run_in_executor(_READERS, entry_of, exchange)
        return self._service.follow(
            entry, urgent=self._is_holding, admitted=self._fails_closed, insist=self._gives_id
        )

    async def _decide(self, gate: Gate, exchange: Exchange, following: Awaitable[Progress]) -> None:
        patience = self._service.settings.server.gate_timeout
        ended: Ended | None = await _within(patience, following, lambda steps: steps.checked)
        await _within(
            _SECONDS_FOR_THE_HISTORY,
            following,
            lambda steps: steps.stored if ended else steps.promised,
        )
        self._gives_id &= self._service.keeper.has_room
        entry = ended.entry if ended else None
        if hold := gate.hold_for(ended):
            self._service.metrics.held.inc()
            link = f" See /interactions/{exchange.id}" if self._gives_id else ""
            await self.refuse(hold.status, hold.code, hold.message + link, entry)
            return
        await self._release(entry)
        await self._end()

    async def _release(self, entry: Entry | None) -> None:
        self._is_holding = False
        await self._start(entry)
        await self._send_body(bytes(self._body))

    async def _start(self, entry: Entry | None = None) -> None:
        headers = self._headers
        if self._gate:  # An upstream cannot speak for the gate.
            headers = [pair for pair in headers if not pair[0].startswith(b"x-sayso-")]
            headers += _marks(entry)
        if self.exchange:
            # With no length given, the reply ends when we say so.
            headers = [pair for pair in headers if pair[0] != b"content-length"]
            if self._gives_id:
                headers.append((b"x-sayso-interaction", self.exchange.id.encode()))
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
    """The headers that give the gate's result. `entry` is None if no check has ended."""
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


def _leads_away(reply: aiohttp.ClientResponse) -> bool:
    """Whether it is a redirect that the client would follow to an answer outside the proxy."""
    return 300 <= reply.status < 400 and bool(urlsplit(reply.headers.get("location", "")).netloc)
