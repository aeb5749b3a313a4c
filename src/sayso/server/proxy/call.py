"""One proxied call: relays the reply to the client, and starts its check."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import msgspec
from starlette.types import Send

from sayso.history.entry import HistoryEntry
from sayso.llm.wire_formats import WireFormat
from sayso.server.proxy.cases import Exchange, entry_of
from sayso.server.proxy.gate import TRANSIENT, ProxyGate
from sayso.server.proxy.headers import MAX_BODY_BYTES, REDIRECTED, TOO_LONG, Pairs, for_client
from sayso.server.responses import RETRY_SECONDS, Problem
from sayso.server.service import CheckProgress, CheckResult, CheckService

_HISTORY_WAIT_SECONDS = 0.5
_PARSERS = ThreadPoolExecutor(8, "reading")
"""Separate from the event loop's threads, which may all be waiting for the database."""


class ProxyCall:
    def __init__(
        self,
        service: CheckService,
        send: Send,
        wire_format: WireFormat | None,
        gate: ProxyGate | None,
    ) -> None:
        self.exchange: Exchange | None = None
        """None for a request that is not a completion request, which is only relayed."""
        self._service = service
        self._send = send
        self._wire_format = wire_format
        self._gate = gate
        self._status = 0
        self._headers: Pairs = []
        self._body = bytearray()
        self._is_buffering = self._is_complete = False
        self._gives_id = service.writer.can_store
        self._upstream_error: str | None = None

    async def fetch(
        self, upstream_request: AbstractAsyncContextManager[aiohttp.ClientResponse], name: str
    ) -> None:
        try:
            async with upstream_request as reply:
                self._status, self._headers = reply.status, for_client(reply.raw_headers)
                if self.exchange:
                    self._on_headers(self.exchange, reply, name)
                if not self._is_buffering:
                    await self._start()
                async for chunk in reply.content.iter_any():
                    await self._on_chunk(chunk)
                    if self._is_buffering and not self._is_checkable:
                        return  # The answer is held back whatever follows.
                self._is_complete = True
        except (aiohttp.ClientError, OSError, TimeoutError, ValueError) as error:
            # The library's own messages quote the address, which may hold a key.
            if not self._status:
                self._upstream_error = f"{name} {_describe_error(error)}"

    async def finish(self) -> CheckProgress | None:
        """Finish the response once the reply has ended or a side has hung up. The check goes on."""
        if not self.exchange:
            await self._end()
            return None
        starting = asyncio.create_task(self._start_check(self.exchange))
        if self._gate and self._is_buffering:
            await self._apply_gate(self._gate, self.exchange, starting)
        else:
            # Wait briefly for the entry to be durable, so that its id can be looked up.
            await _within(_HISTORY_WAIT_SECONDS, starting, lambda p: p.queued)
            await self._end()
        return await starting

    async def _end(self) -> None:
        if self._upstream_error:
            await self.send_error(502, "sayso_upstream_failed", self._upstream_error)
        elif self._is_complete:  # Otherwise the connection drops, as the upstream's did.
            await self._send_body(b"", more=False)

    async def send_error(
        self, status: int, code: str, message: str, entry: HistoryEntry | None = None
    ) -> None:
        body = (
            self._wire_format.error_body(status, code, f"sayso: {message}")
            if self._wire_format
            else msgspec.json.encode(Problem(message))
        )
        self._status, self._headers = status, [(b"content-type", b"application/json")]
        if status == TRANSIENT:
            self._headers.append((b"retry-after", RETRY_SECONDS.encode()))
        await self._start(entry)
        await self._send_body(body, more=False)

    @property
    def _is_checkable(self) -> bool:
        return self.exchange is not None and self.exchange.failure is None

    @property
    def _fails_closed(self) -> bool:
        return self._gate is not None and self._gate.fails_closed

    def _on_headers(self, exchange: Exchange, reply: aiohttp.ClientResponse, name: str) -> None:
        """Decide from the reply's headers whether to parse its body, and whether to buffer it."""
        exchange.reply_encoding = reply.headers.get("content-encoding", "")
        if 200 <= reply.status < 300:
            self._is_buffering = self._gate is not None
        elif self._fails_closed and _redirects_away(reply):
            exchange.failure, self._is_buffering = REDIRECTED, True
        else:
            exchange.failure = f"{name} answered {reply.status}"

    async def _on_chunk(self, chunk: bytes) -> None:
        if not self._is_buffering:
            await self._send_body(chunk)
        if self.exchange and self._is_checkable:
            self._body += chunk
            if len(self._body) > MAX_BODY_BYTES:
                self.exchange.failure = TOO_LONG
                if self._is_buffering and not self._fails_closed:
                    await self._release(None)
                self._body.clear()

    async def _start_check(self, exchange: Exchange) -> CheckProgress:
        exchange.reply = bytes(self._body)
        if not self._status:
            exchange.failure = self._upstream_error or "the client left before the answer began"
        entry = await asyncio.get_running_loop().run_in_executor(_PARSERS, entry_of, exchange)
        return self._service.check_in_background(
            entry, urgent=self._is_buffering, admitted=self._fails_closed, must_store=self._gives_id
        )

    async def _apply_gate(
        self, gate: ProxyGate, exchange: Exchange, starting: Awaitable[CheckProgress]
    ) -> None:
        timeout = self._service.settings.server.gate_timeout
        result: CheckResult | None = await _within(timeout, starting, lambda p: p.checked)
        await _within(_HISTORY_WAIT_SECONDS, starting, lambda p: p.stored if result else p.queued)
        self._gives_id &= self._service.writer.can_store
        entry = result.entry if result else None
        if hold := gate.rejection_for(result):
            self._service.metrics.held.inc()
            link = f" See /interactions/{exchange.id}" if self._gives_id else ""
            await self.send_error(hold.status, hold.code, hold.message + link, entry)
            return
        await self._release(entry)
        await self._end()

    async def _release(self, entry: HistoryEntry | None) -> None:
        self._is_buffering = False
        await self._start(entry)
        await self._send_body(bytes(self._body))

    async def _start(self, entry: HistoryEntry | None = None) -> None:
        headers = self._headers
        if self._gate:  # Drop any such headers from the upstream, which could pass for the gate's.
            headers = [pair for pair in headers if not pair[0].startswith(b"x-sayso-")]
            headers += _gate_headers(entry)
        if self.exchange:
            # Without a length, the client waits until we end the reply.
            headers = [pair for pair in headers if pair[0] != b"content-length"]
            if self._gives_id:
                headers.append((b"x-sayso-interaction", self.exchange.id.encode()))
        start = {"type": "http.response.start", "status": self._status, "headers": headers}
        await self._send(start)

    async def _send_body(self, body: bytes, more: bool = True) -> None:
        await self._send({"type": "http.response.body", "body": body, "more_body": more})


async def _within(
    seconds: float, starting: Awaitable[CheckProgress], step: Callable[[CheckProgress], Future[Any]]
) -> Any:
    """Return the step's result, or None on a time-out. Parsing the call counts towards it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            progress = await asyncio.shield(starting)
            return await asyncio.shield(asyncio.wrap_future(step(progress)))
    return None


def _gate_headers(entry: HistoryEntry | None) -> Pairs:
    """Return the headers with the gate's result. `entry` is None if no check has finished."""
    pairs = [(b"x-sayso-decision", (entry.decision if entry else "unchecked").encode())]
    if entry and entry.report and (coverage := entry.report.coverage):
        counts = (f"{name}={n}" for name, n in msgspec.structs.asdict(coverage).items())
        pairs.append((b"x-sayso-coverage", ", ".join(counts).encode()))
    return pairs


def _describe_error(error: Exception) -> str:
    match error:
        case aiohttp.ClientSSLError():
            return "has no certificate that this system trusts"
        case TimeoutError():
            return "did not answer in time"
        case aiohttp.ClientConnectorError():
            return "could not be reached"
    return "broke off before it answered"


def _redirects_away(reply: aiohttp.ClientResponse) -> bool:
    """Whether it is a redirect that the client would follow to an answer outside the proxy."""
    return 300 <= reply.status < 400 and bool(urlsplit(reply.headers.get("location", "")).netloc)
