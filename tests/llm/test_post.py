import time

import pytest
from provider_server import Failure, Provider, Raw, Stall

from sayso.core.errors import OfflineError, UnavailableError
from sayso.core.http import Http


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    return taken


def post(server, **options):
    return Http(30, False).post(f"{server.url}/a", b"{}", {"Authorization": "Bearer k"}, **options)


@pytest.mark.parametrize(
    ("failure", "pause"),
    [
        (Failure(429, retry_after=7), 7),
        (Failure(503, retry_after=1.5), 1.5),
        (Failure(529, retry_after=2, headers={"retry-after-ms": "1250"}), 1.25),
        (Failure(500, headers={"Retry-After": "soon"}), 0.2),
        (Raw('{"error": {"details": [{"retryDelay": "26s"}]}}', status=429), 27),
        (Raw("{", break_off=True), 0.2),
    ],
)
def test_a_transient_error_is_tried_again_after_the_pause_asked_for(server, pauses, failure, pause):
    server.script = [failure, "fine"]
    assert post(server).status == 200
    assert pauses == [pause]
    assert [each.body for each in server.requests] == [b"{}", b"{}"]


@pytest.mark.parametrize(
    ("failure", "sent"),
    [(Failure(400, "no"), 1), (Failure(503, "no"), 3), (Failure(429, "no", retry_after=999), 1)],
)
def test_the_last_refusal_comes_back_with_its_body(server, pauses, failure, sent):
    server.script = failure
    response = post(server)
    assert (response.status, len(server.requests)) == (failure.status, sent)
    assert b'"no"' in response.body


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_takes_nothing_to_another_server(server, status):
    with Provider() as other:
        server.script = Raw("", "text/plain", status, {"Location": f"{other.url}/a"})
        with pytest.raises(UnavailableError, match="redirects elsewhere"):
            post(server)
        assert other.requests == []


def test_a_redirect_within_the_server_keeps_the_body(server):
    server.script = [Raw("", "text/plain", 307, {"Location": "/b"}), "fine"]
    assert post(server).status == 200
    assert (server.requests[1].path, server.requests[1].body) == ("/b", b"{}")


def test_netrc_does_not_replace_the_key(server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    post(server)
    assert server.requests[0].headers["authorization"] == "Bearer k"


def test_time_and_size_are_bounded(server):
    server.script = Stall()
    with pytest.raises(UnavailableError, match="did not answer in time"):
        post(server, timeout=0.2)
    server.script = Raw("x" * 2000)
    with pytest.raises(UnavailableError, match="over the limit"):
        post(server, limit=1000)


def test_offline_sends_nothing(server):
    with pytest.raises(OfflineError):
        Http(30, True).post(server.url, b"", {})
    assert server.requests == []
