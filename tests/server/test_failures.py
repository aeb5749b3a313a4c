import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from databases import database_url, postgres
from provider_server import Provider
from sample_answers import CLEAN, INVENTED, NEEDS_THE_INDEX
from server_process import eventually

__all__ = ["database_url", "postgres"]

CHAT_PATH = "/proxy/acme/v1/chat/completions"
ASKED = {"model": "m", "messages": [{"role": "user", "content": "Zanzibar?"}]}


def ask(server):
    reply = server.post(CHAT_PATH, ASKED)
    assert reply.status_code == 200
    return reply.headers["X-Sayso-Interaction"]


def test_a_server_killed_under_load_loses_no_acknowledged_report(serve, database_url):
    acknowledged, enough = {}, threading.Event()

    def load(_):
        for answer in itertools.cycle((CLEAN, INVENTED)):
            try:
                report = first.check(answer)
            except requests.RequestException:
                return
            acknowledged[report["id"]] = report
            if len(acknowledged) >= 100:
                enough.set()

    with serve(database_url=database_url) as first, ThreadPoolExecutor(12) as pool:
        clients = pool.map(load, range(12))
        enough.wait(120)
        first.kill()
        list(clients)
    assert len(acknowledged) >= 100
    with serve(database_url=database_url) as second:
        found = {
            key: second.get(f"/api/interactions/{key}").json()["report"] for key in acknowledged
        }
        stored = second.get("/api/interactions", limit=500).json()["items"]
        rate = second.get("/api/hallucinations/overview").json()["hallucinations"]
    assert found == acknowledged
    assert (rate["count"], rate["total"]) == (sum(e["hallucinated"] for e in stored), len(stored))


def test_another_server_finishes_the_checks_of_a_killed_one(serve, database_url, stalled_index):
    with Provider(NEEDS_THE_INDEX) as upstream:
        arguments = ("--upstream", f"acme={upstream.url}")
        with serve(*arguments, database_url=database_url, index=stalled_index) as first:
            ids = [ask(first) for _ in range(6)]
            eventually(
                lambda: len(first.get("/api/interactions", status="pending").json()["items"]) == 6
            )
            first.kill()
    with serve(database_url=database_url) as second:
        reports = [second.finished(each)["report"] for each in ids]
    assert [each["findings"][0]["invented"] for each in reports] == ["example_tides.depth"] * 6


def test_without_text_an_interrupted_check_ends_as_unchecked(serve, stalled_index):
    with Provider(NEEDS_THE_INDEX) as upstream:
        arguments = ("--upstream", f"acme={upstream.url}")
        with serve(*arguments, store_text="false", index=stalled_index) as first:
            interaction = ask(first)
            assert not any(b"Zanzibar" in each.read_bytes() for each in first.home.glob("history*"))
    with serve(home=first.home) as second:
        summary = second.finished(interaction)["interaction"]["summary"]
    assert summary == "its check was interrupted, and the text is not stored"


def test_calls_go_on_while_the_database_is_down_and_none_is_lost(serve, postgres):
    url = postgres.new_database()
    with Provider([INVENTED, CLEAN]) as upstream:
        arguments = ("--upstream", f"acme={upstream.url}", "--gate")
        with serve(*arguments, database_url=url) as first:
            postgres.stop()
            try:
                held = first.post(CHAT_PATH, ASKED)
                ids = [held.headers["X-Sayso-Interaction"], ask(first), first.check(CLEAN)["id"]]
                assert (held.status_code, first.get("/healthz").json()["status"]) == (
                    422,
                    "degraded",
                )
                assert first.get("/api/interactions").status_code == 503
                first.kill()
            finally:
                postgres.start()
    with serve(database_url=url, home=first.home) as second:
        decisions = [second.finished(each)["interaction"]["decision"] for each in ids]
        eventually(lambda: "sayso_spooled 0.0" in second.get("/metrics").text)
    assert decisions == ["human_review_required", "auto_approved", "auto_approved"]


@pytest.mark.parametrize(
    ("flags", "failure", "status"),
    [([], "hold", 200), (["--gate"], "hold", 503), (["--gate"], "pass", 200)],
)
def test_a_dead_index_passes_nothing_as_checked(serve, stalled_index, flags, failure, status):
    stalled_index.recover()
    stalled_index.fail(500)
    with Provider(NEEDS_THE_INDEX) as upstream:
        arguments = ("--upstream", f"acme={upstream.url}", *flags)
        with serve(*arguments, index=stalled_index, server=f"gate_failure={failure}") as server:
            reply = server.post(CHAT_PATH, ASKED)
            assert reply.status_code == status
            record = server.finished(reply.headers["X-Sayso-Interaction"])
            [event] = server.get("/api/events").json()["items"]
    assert (record["interaction"]["status"], event["name"]) == ("unchecked", "CHECK.INCOMPLETE")
