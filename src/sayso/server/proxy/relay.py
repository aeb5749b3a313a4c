"""Passes requests to an upstream and its replies back, byte for byte."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import truststore
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from sayso.core.errors import SaysoError
from sayso.core.ids import new_id
from sayso.core.spelling import did_you_mean
from sayso.history.lookup import NotFoundError
from sayso.llm.wire_formats import wire_format_for
from sayso.server.proxy.call import ProxyCall
from sayso.server.proxy.cases import Exchange
from sayso.server.proxy.gate import ProxyGate
from sayso.server.proxy.headers import for_upstream, keys_in
from sayso.server.proxy.upstreams import Upstream
from sayso.server.responses import read_body, status_for
from sayso.server.service import CheckProgress, CheckService

_NOT_ADDED = ("Accept", "Accept-Encoding", "Content-Type", "User-Agent")


class Relay:
    """The proxy's ASGI app. It has its own client, since ours blocks, decodes and retries."""

    def __init__(
        self, service: CheckService, upstreams: Mapping[str, Upstream], gate: bool
    ) -> None:
        self._service = service
        self._upstreams = upstreams
        self._gate = ProxyGate(service.settings) if gate else None
        self._session: aiohttp.ClientSession

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=context),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=_NOT_ADDED,
            # How long an answer may take is for the client to say, by hanging up.
            timeout=aiohttp.ClientTimeout(connect=self._service.settings.network_timeout),
            max_field_size=64 * 1024,
        )
        async with self._session:
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        raw_path = scope["raw_path"].decode("latin-1")
        name, slash, rest = raw_path.removeprefix("/proxy/").partition("/")
        path, query = slash + rest, scope["query_string"].decode("latin-1")
        upstream = self._upstreams.get(name)
        route = urlsplit(upstream.url).path + path if upstream else path
        wire_format = wire_format_for(route) if request.method == "POST" else None
        call = ProxyCall(self._service, send, wire_format, self._gate)
        try:
            if upstream is None:
                hint = did_you_mean(name, self._upstreams) or "; add it with --upstream NAME=URL"
                raise NotFoundError(f"there is no upstream `{name}`{hint}")
            address = upstream.address_of(path, query)
            body = await read_body(request, self._service.settings.server.body_mb)
        except SaysoError as error:
            await call.send_error(status_for(error)[0], "sayso_refused", str(error))
            return
        exchange = None
        if wire_format:
            exchange = Exchange(
                id=new_id(),
                wire_format=wire_format,
                provider=name,
                task=request.headers.get("x-sayso-task"),
                path=path,
                keys=keys_in(scope["headers"], query),
                request=body,
                request_encoding=request.headers.get("content-encoding", ""),
                is_gated=self._gate is not None,
            )

        async def fetch() -> None:
            if exchange and self._gate and (rejection := await self._gate.admit(exchange)):
                self._service.metrics.refused.inc()
                await call.send_error(*rejection)
                return
            call.exchange = exchange
            upstream_request = self._session.request(
                request.method,
                address,
                headers=for_upstream(scope["headers"]),
                data=body or None,
                allow_redirects=False,
                proxy=upstream.through,
            )
            await call.fetch(upstream_request, name)

        progress = None
        try:
            await _while_connected(fetch(), receive)
            progress = await call.finish()
        finally:
            if self._gate and call.exchange:
                _release_after(progress, self._gate)


async def _while_connected(work: Coroutine[Any, Any, None], receive: Receive) -> None:
    """Do the work, but stop it if the client hangs up."""
    working = asyncio.create_task(work)
    # The body has been read, so the only message left is that the client has gone.
    disconnect = asyncio.ensure_future(receive())
    try:
        await asyncio.wait([working, disconnect], return_when=asyncio.FIRST_COMPLETED)
        if not working.cancel():
            working.result()
    finally:
        working.cancel()
        disconnect.cancel()


def _release_after(progress: CheckProgress | None, gate: ProxyGate) -> None:
    """Free the call's slot when its check ends, which may be long after its reply."""
    loop = asyncio.get_running_loop()

    def release(_: object) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(gate.release)

    if progress:
        progress.checked.add_done_callback(release)
    else:
        gate.release()
