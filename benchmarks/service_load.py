"""The service under load, and what the proxy adds to a call.

    python benchmarks/service_load.py [burst memory proxy gate] [--cases CASES.jsonl] [--postgres]

Without --cases, every check is of a different copy of a 50-line pandas program. The peer of the
proxy is the same call made straight to the upstream. All is on loopback.
"""

import argparse
import asyncio
import http.client
import json
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count, cycle, islice
from pathlib import Path

import aiohttp
import psutil
import pytest
import services

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from postgres import Postgres
from provider_server import Provider, Raw
from pypi_registry import example_registry
from server_process import Server, eventually

PROGRAM = Path(__file__).with_name("pandas_report.py").read_text()
_numbers = count()


def fresh_answer():
    return f"Here it is:\n\n```python\n{PROGRAM}\nprint({next(_numbers)})\n```\n"


def fresh_stream(_):
    """Return a stream with one line an event, cheaply, since the upstream shares the cores."""
    deltas = [{"delta": {"content": line}} for line in fresh_answer().splitlines(keepends=True)]
    events = [{"choices": [each]} for each in (*deltas, {"delta": {}, "finish_reason": "stop"})]
    return Raw("".join(f"data: {json.dumps(each)}\n\n" for each in events) + "data: [DONE]\n\n")


def cases_from(path):
    if path:
        return cycle(map(json.loads, path.read_text().splitlines()))
    return ({"response": fresh_answer()} for _ in count())


async def send_all(server, cases, at_once):
    """Return each case's outcome and seconds."""

    async def send(case):
        started = time.perf_counter()
        try:
            async with session.post(f"{server.url}/api/check", json=case) as reply:
                body = await reply.json()
                is_clean = body.get("complete") or "Retry-After" in reply.headers
                outcome = str(reply.status) if is_clean else f"{reply.status} (not clean)"
        except (aiohttp.ClientError, TimeoutError) as error:
            outcome = type(error).__name__
        return outcome, time.perf_counter() - started

    connector = aiohttp.TCPConnector(limit=at_once)
    async with aiohttp.ClientSession(connector=connector) as session:
        return await asyncio.gather(*map(send, cases))


def burst(start, cases):
    with start() as server:
        asyncio.run(send_all(server, islice(cases, 20), 1))
        for size in (100, 1000):
            ended = asyncio.run(send_all(server, islice(cases, size), size))
            outcomes = dict(Counter(outcome for outcome, _ in ended))
            print(f"{size:,} at once: {outcomes}, the last after {max(s for _, s in ended):.1f} s")


def memory(start, cases):
    with start() as server:
        process, outcomes, began = psutil.Process(server.process.pid), Counter(), time.monotonic()
        for thousand in range(1, 11):
            peak = 0
            for _ in range(10):
                ended = asyncio.run(send_all(server, islice(cases, 100), 50))
                outcomes.update(outcome for outcome, _ in ended)
                family = [each.memory_info().rss for each in (process, *process.children(True))]
                peak = max(peak, sum(family))
            own = family[0] / 2**20
            print(f"to {thousand},000 checks: at most {peak / 2**20:.0f} MB; now {own:.0f} its own")
        print(f"{dict(outcomes)}, {10_000 / (time.monotonic() - began):.0f} a second")


def first_bytes(url, path, calls, pause):
    """Return the median and 95th percentile of the milliseconds to an answer's first byte."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    body = {"model": "m", "stream": True, "messages": [{"role": "user", "content": "Go on."}]}
    times = []
    for _ in range(calls):
        started = time.perf_counter()
        connection.request("POST", f"{path}/v1/chat/completions", json.dumps(body).encode())
        reply = connection.getresponse()
        reply.read(1)
        times.append(1000 * (time.perf_counter() - started))
        reply.read()
        assert reply.status == 200, reply.status
        time.sleep(pause)
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def proxy(start, _):
    with Provider(fresh_stream) as upstream:
        direct = first_bytes(upstream.url, "", 200, 0.005)
        print(f"direct: median {direct[0]:.1f} ms, 95th percentile {direct[1]:.1f}")
        for mode, flags, pause in (
            ("observing, a call every 0.1 s", [], 0.1),
            ("observing, more calls than it can check", [], 0.005),
            ("gate", ["--gate"], 0.02),
        ):
            with start("--upstream", f"u={upstream.url}", *flags) as server:
                server.check(fresh_answer())
                through = first_bytes(server.url, "/proxy/u", 200, pause)
                eventually(
                    lambda: not server.get("/api/interactions", status="pending").json()["items"]
                )
                unchecked = server.get("/api/hallucinations/overview").json()["unchecked"]
            median, high = (mine - theirs for mine, theirs in zip(through, direct, strict=True))
            print(
                f"{mode}: adds {median:.1f} ms, and {high:.1f} at the 95th; {unchecked} unchecked"
            )


async def ask_the_gate(server, calls):
    """Send the calls at once, and count how they end."""

    async def ask():
        body = {"model": "m", "messages": [{"role": "user", "content": "Go on."}]}
        try:
            async with session.post(f"{server.url}/proxy/u/v1/chat/completions", json=body) as it:
                return "delivered" if it.ok else f"{it.status} {(await it.json())['error']['code']}"
        except (aiohttp.ClientError, TimeoutError) as error:
            return type(error).__name__

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        return Counter(await asyncio.gather(*(ask() for _ in range(calls))))


@contextmanager
def all_up(server, index):
    yield


@contextmanager
def registry_down(server, index):
    index.fail(500)
    yield


@contextmanager
def checker_down(server, index):
    """Kill every child process of the server as soon as it appears."""
    over = threading.Event()

    def kill():
        while not over.wait(0.01):
            for child in psutil.Process(server.process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()

    killer = threading.Thread(target=kill)
    killer.start()
    try:
        yield
    finally:
        over.set()
        killer.join()


@contextmanager
def database_down(server, index):
    """PostgreSQL is stopped, and SQLite is locked by another connection."""
    if server.postgres:
        server.postgres.stop()
        yield
        server.postgres.start()
        return
    with closing(sqlite3.connect(server.database, timeout=60)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


def gate(start, _):
    """1,000 different faulty answers at once. The invented call takes a registry and ty to find."""
    injection = "import os\n\nos.system('ls ' + input())"
    invented = "import example_tides\n\nprint(example_tides.depth('Dover'))"
    for outage, code in (
        (all_up, injection),
        (registry_down, invented),
        (checker_down, invented),
        (database_down, injection),
    ):
        with (
            tempfile.TemporaryDirectory() as folder,
            example_registry(Path(folder)) as index,
            pytest.MonkeyPatch.context() as patch,
            Provider(lambda _, code=code: f"```python\n{code}\nprint({next(_numbers)})\n```") as up,
        ):
            index.use(patch)
            patch.setenv("SAYSO_HOME", f"{folder}/home")
            with start("--upstream", f"u={up.url}", "--gate") as server, outage(server, index):
                began = time.monotonic()
                ended = asyncio.run(ask_the_gate(server, 1000))
                print(
                    f"{outage.__name__.replace('_', ' ')}: {ended.pop('delivered', 0)} delivered, "
                    f"{dict(ended)}, {len(up.requests)} reached the upstream, "
                    f"{time.monotonic() - began:.0f} s",
                    flush=True,
                )


def main():
    parts = {each.__name__: each for each in (burst, memory, proxy, gate)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    services.turn_off()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        postgres = options.postgres and stack.enter_context(Postgres())

        def start(*arguments):
            file = f"{folder}/{next(_numbers)}.sqlite"
            url = postgres.new_database() if postgres else f"sqlite:///{file}"
            server = Server(*arguments, database_url=url)
            server.postgres, server.database = postgres, file
            return server

        for name in options.parts:
            parts[name](start, cases_from(options.cases))


if __name__ == "__main__":
    main()
