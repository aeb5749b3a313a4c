"""Reading a call, such as one with a long PDF, must not hold up its reply."""

import asyncio
import threading
from types import SimpleNamespace

import aiohttp
import pytest
from provider_server import Provider
from sample_answers import CLEAN

from sayso.core.ids import new_id
from sayso.core.service import ServerSettings
from sayso.core.settings import Settings
from sayso.llm.wire_formats import wire_format_for
from sayso.server.proxy import call
from sayso.server.proxy.cases import Exchange, entry_of
from sayso.server.proxy.gate import ProxyGate

PATH, BODY = "/v1/messages", b'{"model": "m", "messages": []}'


@pytest.mark.parametrize("gate", [False, True])
def test_the_reply_ends_while_it_is_still_being_read(monkeypatch, gate):
    ended, followed = threading.Event(), []
    monkeypatch.setattr(call, "entry_of", lambda exchange: ended.wait(30) and entry_of(exchange))
    service = SimpleNamespace(
        settings=Settings(server=ServerSettings(gate_timeout=0.1)),
        check_in_background=lambda entry, **_: followed.append(entry),
        writer=SimpleNamespace(can_store=True),
        metrics=SimpleNamespace(held=SimpleNamespace(inc=lambda: None)),
    )

    async def send(message):
        if message.get("more_body") is False:
            ended.set()

    async def relay(url):
        passing = call.ProxyCall(
            service, send, wire_format_for(PATH), ProxyGate(service.settings) if gate else None
        )
        passing.exchange = Exchange(
            id=new_id(),
            wire_format=wire_format_for(PATH),
            provider="acme",
            task=None,
            path=PATH,
            keys=set(),
            request=BODY,
            request_encoding="",
        )
        async with aiohttp.ClientSession() as session:
            await passing.fetch(session.post(url + PATH, data=BODY), "acme")
        await passing.finish()

    with Provider(CLEAN) as upstream:
        asyncio.run(relay(upstream.url))
    assert [entry.case.response for entry in followed] == [CLEAN]
