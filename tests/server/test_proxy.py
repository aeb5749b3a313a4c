import gzip
import http.client
import json
import sqlite3
import threading
from contextlib import closing

import pytest
import requests
from postgres import free_port
from provider_sdks import ERRORS, anthropic_messages, openai_chat
from provider_server import KEY, Answer, Failure, Provider, Raw
from sample_answers import CHAT, CLEAN, FAITHFUL, INVENTED, NEEDS_THE_INDEX, SOURCE, UNFAITHFUL

CHAT_PATH = "/proxy/acme/v1/chat/completions"
ASKED = {"model": "m", "stream": True, "messages": [{"role": "user", "content": "Hello?"}]}
DONE = "data: [DONE]\n\n"
every_sdk = pytest.mark.parametrize("ask", ERRORS)
either_way = pytest.mark.parametrize("stream", [False, True])


def chunk(content=None, finish=None):
    choice = {"index": 0, "delta": {"content": content}, "finish_reason": finish}
    return f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n"


def streamed(text):
    return chunk(text) + chunk(finish="stop") + DONE


@pytest.fixture(scope="module")
def upstream():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def observer(serve, upstream):
    dead = f"dead=http://127.0.0.1:{free_port()}"
    with serve("--upstream", f"acme={upstream.url}", "--upstream", dead) as server:
        yield server


@pytest.fixture(scope="module")
def gate(serve, upstream):
    with serve("--upstream", f"acme={upstream.url}", "--gate") as server:
        yield server


def record_of(server, headers):
    return server.finished(headers["x-sayso-interaction"])


def rules(record):
    return [finding["rule"] for finding in record["report"]["findings"]]


@every_sdk
@either_way
def test_an_answer_passes_and_is_checked_alongside(observer, upstream, ask, stream):
    upstream.script = INVENTED
    text, headers = ask(f"{observer.url}/proxy/acme", "Parse it.", stream)
    record = record_of(observer, headers)
    assert (text, rules(record)) == (INVENTED, ["foreign-api"])
    it = record["interaction"]
    assert (it["provider"], it["model"], record["case"]["prompt"]) == ("acme", "m", "Parse it.")
    assert KEY in str(upstream.requests[-1].headers)


@every_sdk
@either_way
def test_the_gate_holds_a_faulty_answer_and_passes_a_sound_one(gate, upstream, ask, stream):
    upstream.script, before = [INVENTED, CLEAN], len(upstream.requests)
    with pytest.raises(ERRORS[ask], match=r"this answer was held. json\.parse does not exist"):
        ask(f"{gate.url}/proxy/acme", "Parse it.", stream)
    text, headers = ask(f"{gate.url}/proxy/acme", "Parse it.", stream)
    assert (text, headers["x-sayso-decision"]) == (CLEAN, "auto_approved")
    assert len(upstream.requests) == before + 2


@pytest.mark.parametrize("mode", ["observer", "gate"])
def test_bytes_and_headers_pass_unchanged(request, upstream, mode):
    server, text = request.getfixturevalue(mode), "좋은 아침 🌅 çay"
    upstream.script = Raw(
        ": ping\r\n\r\n" + streamed(text), bytes_per_write=1, headers={"X-Id": "7"}
    )
    body = b'{ "model":"m",\n"stream":true, "messages":[], "unknown":"\\u00e9" }'
    headers = {"X-Own": "kept", "X-Sayso-Task": "greeting"}
    reply = server.post(f"{CHAT_PATH}?a=%2F+b&a=", data=body, headers=headers)
    passed = upstream.requests[-1]
    assert (passed.path, passed.body) == ("/v1/chat/completions?a=%2F+b&a=", body)
    assert (passed.headers["x-own"], "x-sayso-task" in passed.headers) == ("kept", False)
    assert (reply.content, reply.headers["X-Id"]) == (upstream.sent[-1], "7")
    record = record_of(server, reply.headers)
    assert (record["case"]["response"], record["interaction"]["task"]) == (text, "greeting")


def test_bytes_pass_before_the_answer_ends(observer, upstream):
    rest = threading.Event()
    upstream.script = Raw([chunk("First"), rest, streamed(" and last")])
    with observer.post(CHAT_PATH, ASKED, stream=True) as reply:
        pieces = reply.iter_content(None)
        assert next(pieces) == chunk("First").encode()
        rest.set()
        assert b"".join(pieces) == streamed(" and last").encode()


def test_a_compressed_answer_stays_so_and_is_still_checked(observer, upstream):
    packed = gzip.compress(streamed(INVENTED).encode())
    upstream.script = Raw(packed, headers={"Content-Encoding": "gzip"})
    reply = observer.post(CHAT_PATH, ASKED, headers={"Accept-Encoding": "br, gzip"}, stream=True)
    assert (reply.raw.read(), upstream.requests[-1].headers["accept-encoding"]) == (packed, "gzip")
    assert rules(record_of(observer, reply.headers)) == ["foreign-api"]


@pytest.mark.parametrize("mode", ["observer", "gate"])
@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (Failure(429, retry_after=3), "acme answered 429"),
        (Raw("", status=307, headers={"Location": "/elsewhere"}), "acme answered 307"),
        (Raw(streamed("")), "no text and no code"),
        (Raw(streamed(CHAT)), "no claim to check"),
    ],
)
def test_a_reply_with_nothing_to_check_passes_and_is_never_called_clean(
    request, upstream, mode, step, reason
):
    server, upstream.script = request.getfixturevalue(mode), step
    reply = server.post(CHAT_PATH, ASKED, allow_redirects=False)
    assert (reply.status_code, reply.content) == (step.status, upstream.sent[-1])
    assert reply.headers.get("X-Sayso-Decision") == {"gate": "unchecked"}.get(mode)
    it = record_of(server, reply.headers)["interaction"]
    assert (it["status"], it["decision"]) == ("unchecked", None)
    assert reason in it["summary"]


def test_a_stream_that_breaks_off_does_so_for_the_client_too(observer, upstream):
    server, upstream.script = observer, Raw(chunk(CLEAN), break_off=True)
    reply = server.post(CHAT_PATH, ASKED, stream=True)
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        list(reply.iter_content(None))
    assert record_of(server, reply.headers)["interaction"]["status"] == "unchecked"
    assert "ERROR" not in server.log


def test_a_client_that_leaves_ends_the_call(observer, upstream):
    upstream.script = Raw([chunk("First"), threading.Event()])
    with observer.post(CHAT_PATH, ASKED, stream=True) as reply:
        next(reply.iter_content(None))
    assert record_of(observer, reply.headers)["interaction"]["status"] == "unchecked"


def test_other_routes_are_only_passed_on(observer, upstream):
    upstream.script = Raw('{"data": []}', "application/json")
    reply = observer.get("/proxy/acme/v1/models")
    assert (reply.json(), reply.headers["Content-Length"]) == ({"data": []}, "12")
    assert "X-Sayso-Interaction" not in reply.headers


def test_an_unknown_or_dead_upstream_is_named_in_the_providers_shape(observer):
    unknown = observer.post("/proxy/acmee/v1/messages", ASKED)
    assert (unknown.status_code, unknown.json()["type"]) == (404, "error")
    assert "did you mean `acme`" in unknown.json()["error"]["message"]
    dead = observer.post("/proxy/dead/v1/chat/completions", ASKED)
    assert dead.status_code == 502
    assert dead.json()["error"]["message"] == "sayso: dead could not be reached"


@pytest.mark.parametrize("path", ["/../x", "/v1/%2e%2E/x", "/v1/..%2Fx", "@127.0.0.1:1/x"])
def test_a_path_cannot_leave_its_upstream(observer, upstream, path):
    before = len(upstream.requests)
    with closing(http.client.HTTPConnection(observer.url.removeprefix("http://"))) as connection:
        connection.request("GET", f"/proxy/acme{path}")
        assert connection.getresponse().status in (400, 404)
    assert len(upstream.requests) == before


def test_keys_are_neither_stored_nor_logged(observer, upstream):
    error = f'data: {{"error": {{"message": "bad key {KEY}"}}}}\n\n'
    upstream.script = [Answer(f"```python\nkey = '{KEY}'\n```"), Raw(error), Failure(401, KEY)]
    asked = {"contents": [{"parts": [{"text": f"My key is {KEY}"}]}]}
    for name in ("acme", "acme", "acme", "dead"):
        reply = observer.post(f"/proxy/{name}/v1beta/models/m:generateContent?key={KEY}", asked)
        record_of(observer, reply.headers)
    files = [path for path in observer.home.rglob("history*") if path.is_file()]
    assert files and not any(KEY.encode() in path.read_bytes() for path in files)
    assert KEY not in observer.log


@pytest.mark.parametrize(
    ("ask", "prompt"),
    [
        (openai_chat, f"Use the <source> below.\n<source id='minutes'>{SOURCE}</source>\nCost?"),
        (
            anthropic_messages,
            [
                {
                    "type": "document",
                    "source": {"type": "text", "media_type": "text/plain", "data": SOURCE},
                },
                {"type": "text", "text": "Cost?"},
            ],
        ),
    ],
)
def test_marked_sources_ground_the_answer(observer, upstream, ask, prompt):
    upstream.script = UNFAITHFUL
    record = record_of(observer, ask(f"{observer.url}/proxy/acme", prompt, True)[1])
    assert rules(record) == ["changed-number"]
    assert [source["text"] for source in record["case"]["sources"]] == [SOURCE]


def test_the_gate_holds_an_answer_that_strays_from_a_labelled_context(gate, upstream):
    upstream.script = UNFAITHFUL
    told = {"role": "system", "content": f"Answer only from the context.\n\nContext:\n{SOURCE}"}
    assert gate.post(CHAT_PATH, ASKED | {"messages": [told, *ASKED["messages"]]}).status_code == 422


def test_prose_without_sources_says_how_to_mark_them(observer, upstream):
    upstream.script = UNFAITHFUL
    record = record_of(observer, observer.post(CHAT_PATH, ASKED).headers)
    assert "<source>...</source>" in record["interaction"]["summary"]


def test_the_gate_delivers_an_unverified_answer_and_says_so(gate, upstream):
    upstream.script = FAITHFUL
    text, headers = openai_chat(f"{gate.url}/proxy/acme", "Cost?", False)
    assert (text, headers["x-sayso-decision"]) == (FAITHFUL, "unverified")
    assert headers["x-sayso-coverage"] == "confirmed=0, refuted=0, unknown=1"
    record = record_of(gate, headers)
    assert record["interaction"]["status"] == "unverified"
    assert [each["code"] for each in record["report"]["unchecked"]] == ["unmarked-sources"]
    assert record["interaction"]["id"] not in gate.log


def test_with_min_coverage_the_gate_holds_an_unverified_answer(serve, upstream):
    partly = "```python\nimport json\n\ndef f(a):\n    return json.loads(a.b.c)\n```"
    upstream.script = [FAITHFUL, partly, CLEAN, CHAT]
    with serve("--upstream", f"acme={upstream.url}", "--gate", "--min-coverage", 0.9) as server:
        replies = [server.post(CHAT_PATH, ASKED) for _ in range(4)]
    assert [(each.status_code, each.headers["X-Sayso-Decision"]) for each in replies] == [
        (422, "unverified"),
        (422, "unverified"),
        (200, "auto_approved"),
        (200, "unchecked"),
    ]
    assert "`min_coverage` is 0.9" in replies[1].json()["error"]["message"]
    assert replies[0].headers["X-Sayso-Coverage"] == "confirmed=0, refuted=0, unknown=1"


def test_a_version_in_both_the_upstream_and_the_path_is_sent_once(serve, upstream):
    upstream.script = CLEAN
    with serve("--upstream", f"acme={upstream.url}/v1") as server:
        assert anthropic_messages(f"{server.url}/proxy/acme", "Hello?", False)[0] == CLEAN
        server.post("/proxy/acme/chat/completions", ASKED)
    assert [each.path for each in upstream.requests[-2:]] == [
        "/v1/messages",
        "/v1/chat/completions",
    ]


def test_the_terminal_has_a_line_for_each_answer_that_is_not_approved(observer, upstream):
    upstream.script = [INVENTED, CLEAN]
    faulty, clean = (observer.post(CHAT_PATH, ASKED).headers["x-sayso-interaction"] for _ in "ab")
    for each in (faulty, clean):
        observer.finished(each)
    assert f" (foreign-api): {observer.url}/interactions/{faulty}\n" in observer.log
    assert clean not in observer.log
    assert "json.parse" not in observer.log


def test_an_answer_cannot_waive_its_own_check(gate, upstream):
    code = "import json\njson.parse('[]')  # sayso: ignore\n"
    upstream.script = Answer(tool_calls=[("Write", {"file_path": "main.py", "content": code})])
    assert gate.post(CHAT_PATH, ASKED).status_code == 422


def test_an_open_gate_delivers_when_the_check_is_late_or_the_queue_is_full(
    serve, upstream, stalled_index
):
    upstream.script = NEEDS_THE_INDEX
    settings = {"index": stalled_index, "server": "workers=1,queue=1,gate_timeout=0.5"}
    settings["server"] += ",gate_failure=pass"
    with serve("--upstream", f"acme={upstream.url}", "--gate", **settings) as server:
        replies = [server.post(CHAT_PATH, ASKED) for _ in range(3)]
        stalled_index.resume()
        records = [record_of(server, reply.headers) for reply in replies]
    assert {(r.status_code, r.headers["X-Sayso-Decision"]) for r in replies} == {(200, "unchecked")}
    assert rules(records[0]) == ["non-existent-api"]
    assert "too many checks are waiting" in [each["interaction"]["summary"] for each in records]


def test_a_locked_database_does_not_stop_the_call(observer, upstream):
    upstream.script = INVENTED
    with closing(sqlite3.connect(observer.home / "history.sqlite", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        text, headers = openai_chat(f"{observer.url}/proxy/acme", "Parse it.", False)
    assert (text, rules(record_of(observer, headers))) == (INVENTED, ["foreign-api"])


def test_the_gate_passes_an_import_that_the_project_already_has(gate, upstream):
    upstream.script = "```python\nimport example_ledger, json\n\nprint(json.loads('1'))\n```"
    _, headers = openai_chat(f"{gate.url}/proxy/acme", "import example_ledger", False)
    [note] = record_of(gate, headers)["report"]["unchecked"]
    assert (headers["x-sayso-decision"], note["what"]) == (
        "auto_approved",
        "package example-ledger",
    )


def test_sources_that_the_provider_keeps_stop_the_others_from_causing_findings(gate, upstream):
    upstream.script, asked = UNFAITHFUL, {"model": "m", "input": f"<source>{SOURCE}</source>"}
    assert gate.post("/proxy/acme/v1/responses", asked).status_code == 422
    continued = gate.post("/proxy/acme/v1/responses", asked | {"previous_response_id": "r"})
    assert (continued.status_code, continued.headers["X-Sayso-Decision"]) == (200, "unverified")
