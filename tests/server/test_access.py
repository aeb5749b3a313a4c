import socket

import pytest
from command import run
from provider_server import KEY, Provider
from sample_answers import CLEAN

TOKEN = "a-token-of-sixteen"


@pytest.fixture(scope="module")
def upstream():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def open_server(serve):
    with serve() as server:
        yield server


@pytest.fixture(scope="module")
def locked(serve, upstream):
    with serve("--upstream", f"u={upstream.url}", token=TOKEN) as server:
        yield server


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, 403),
    ],
)
def test_only_this_machine_and_its_own_pages_are_served(open_server, headers, status):
    assert open_server.get("/api/interactions", headers).status_code == status
    assert (
        open_server.post("/api/check", {"response": CLEAN}, headers=headers).status_code == status
    )


def test_a_link_from_another_site_opens_a_page(open_server):
    reply = open_server.get(
        "/review", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    )
    assert reply.status_code == 200
    assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["/api/interactions", "/api/export", "/metrics", "/openapi.json"])
def test_the_token_is_needed(locked, path):
    assert locked.get(path).status_code == 401
    assert locked.get(path, {"Authorization": f"Bearer {TOKEN}é"}).status_code == 401
    assert locked.get(path, {"Cookie": f"sayso_session={TOKEN}"}).status_code == 401
    headers = {"Authorization": f"Bearer {TOKEN}", "Host": "sayso.example"}
    assert locked.get(path, headers).status_code == 200


def test_the_proxy_takes_the_token_apart_from_the_key_and_keeps_it(locked, upstream):
    path, body = "/proxy/u/v1/chat/completions", {"model": "m", "messages": []}
    assert locked.post(path, body, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 401
    assert upstream.requests == []
    headers = {"Authorization": f"Bearer {KEY}", "X-Sayso-Token": TOKEN}
    headers["Cookie"] = "sayso_session=1; own=2"
    assert locked.post(path, body, headers=headers).status_code == 200
    [passed] = upstream.requests
    assert (passed.headers["authorization"], passed.headers["cookie"]) == (f"Bearer {KEY}", "own=2")
    assert TOKEN not in str(passed.headers)


ELSEWHERE = ["//other.example", "/\\other.example", "/\t/other.example", "https://other.example"]


@pytest.mark.parametrize(
    ("to", "lands"), [("/review?days=7", "/review?days=7"), *((each, "/") for each in ELSEWHERE)]
)
def test_signing_in(locked, to, lands):
    locked.session.cookies.clear()
    assert locked.get("/review").url.endswith("/login?to=/review")
    assert locked.post("/login", data={"token": "wrong", "to": to}).status_code == 401
    reply = locked.post("/login", data={"token": TOKEN, "to": to}, allow_redirects=False)
    assert reply.headers["Location"] == lands
    assert "HttpOnly" in reply.headers["Set-Cookie"] and TOKEN not in reply.headers["Set-Cookie"]
    assert locked.get("/review").url.endswith("/review")
    locked.session.cookies.clear()


def test_the_users_own_token_guards_checks_too_and_is_not_printed(locked):
    assert locked.post("/api/check", {"response": CLEAN}).status_code == 401
    assert TOKEN not in locked.log and not (locked.home / "token").exists()


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["--host", "0.0.0.0"], {}, "it needs a token"),
        ([], {"SAYSO_TOKEN": "short"}, "16 ASCII characters or more"),
        (["--upstream", "http://127.0.0.1:1"], {}, "--upstream takes NAME=URL"),
        (["--upstream", "a=file:///etc"], {}, "must start with http://"),
        (["--upstream", "a=http://me:secret@127.0.0.1:1"], {}, "takes no login"),
        (["--gate"], {}, "needs an --upstream"),
        ([], {"SAYSO_DATABASE_URL": "mysql://me:secret@127.0.0.1/x"}, "neither PostgreSQL nor"),
    ],
)
def test_an_unsafe_or_invalid_start_is_refused(monkeypatch, arguments, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    refusal = run("serve", "--port", 0, *arguments).refusal()
    assert cause in refusal and "secret" not in refusal


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = run("serve", "--port", port).refusal()
    assert refusal == f"cannot listen on 127.0.0.1:{port}: address already in use"
