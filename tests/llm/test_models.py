import threading
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from provider_server import KEY, Answer, Failure, Raw, Stall

from sayso.code.risk.logprobs import read_tokens
from sayso.core.errors import InputError, OfflineError, UnavailableError
from sayso.llm.interface import Message, ModelRequest

EVERY_FORMAT = ["gpt-4o", "responses:gpt-4o", "claude-3-haiku", "gemini-2.0-flash"]


def request(text="Say it.", **fields):
    return ModelRequest(messages=(Message("system", "Be brief."), Message("user", text)), **fields)


@pytest.mark.parametrize("name", [*EVERY_FORMAT, "mistral-small", "ollama:a:b", "vllm:a/b"])
def test_a_conversation_goes_out_and_a_reply_comes_back(server, model, name):
    server.script = Answer("Grüße 🌅", thinking="They want a greeting.")
    reply = model(name).ask(request(temperature=0.3))
    [sent] = server.requests
    assert sent.messages == [("system", "Be brief."), ("user", "Say it.")]
    assert (sent.model, sent.temperature) == (name.split(":", 1)[-1], 0.3)
    assert (reply.text, reply.finish, reply.cached) == ("Grüße 🌅", "stop", False)
    assert (reply.input_tokens, reply.output_tokens) == (4, 2)


@pytest.mark.parametrize(
    ("name", "path", "header"),
    [
        ("gpt-4o", "/v1/chat/completions", "authorization"),
        ("claude-x", "/v1/messages", "x-api-key"),
        ("gemini-x", "/v1beta/models/gemini-x:generateContent", "x-goog-api-key"),
    ],
)
def test_the_key_goes_in_the_providers_header(server, model, name, path, header):
    model(name).ask(request())
    assert server.requests[0].path == path
    assert server.requests[0].headers[header].removeprefix("Bearer ") == KEY


def test_a_provider_of_ones_own_gets_its_own_key_and_no_other(server, model, monkeypatch):
    own = {"url": f"{server.url}/deep/v1/?api-version=1", "api": "anthropic"}
    model("my-gate:x", providers={"my-gate": own}).ask(request())
    keyed = {"my-gate": {**own, "key-variable": "GATE_KEY"}}
    with pytest.raises(InputError, match="set GATE_KEY"):
        model("my-gate:y", providers=keyed)
    monkeypatch.setenv("GATE_KEY", "gate")
    model("my-gate:y", providers=keyed).ask(request())
    assert [each.headers.get("x-api-key") for each in server.requests] == [None, "gate"]
    assert server.requests[0].path == "/deep/v1/messages?api-version=1"


@pytest.mark.parametrize("name", ["gpt-4o", "responses:gpt-4o", "gemini-2.0-flash"])
def test_logprobs_come_in_a_form_that_a_case_takes(server, model, name):
    server.script = Answer("x = é", logprob=lambda token: -9999.0 if "=" in token else 0.0)
    assert model(name).ask(request()).logprobs is None
    tokens = read_tokens(msgspec.to_builtins(model(name).ask(request(logprobs=True)).logprobs))
    assert b"".join(each.data for each in tokens).decode() == "x = é"
    assert [each.probability for each in tokens] == [1, None, 1]


@pytest.mark.parametrize("name", ["o1-mini", "o3-mini", "gpt-5", "vllm:openai/o4-mini"])
def test_a_reasoning_model_gets_extra_tokens_and_no_sampling(server, model, name):
    reasoner = model(name)
    reasoner.ask(request(max_tokens=150, temperature=0.7, logprobs=True))
    [sent] = server.requests
    assert sent.json.keys() == {"model", "messages", "max_completion_tokens"}
    assert sent.json["max_completion_tokens"] > 10_000
    assert not reasoner.takes_temperature
    assert ("system" in dict(sent.messages)) == (name != "o1-mini")
    assert sent.text == "Be brief.\n\nSay it."


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_a_model_that_turns_out_to_reason_gets_extra_tokens(server, model, name):
    server.script = [Answer("", "length", thinking="First,"), "Done."]
    assert model(name).ask(request(max_tokens=150)).text == "Done."
    assert [b"25150" in each.body for each in server.requests] == [False, True]


@pytest.mark.parametrize(
    "text", ["<think>It is a sum.</think>\n\nIt is 4.", "It is a sum.\n</think>\nIt is 4."]
)
def test_reasoning_and_its_tokens_are_not_the_answer(server, model, text):
    server.script = text
    reply = model("ollama:x").ask(request(logprobs=True))
    assert reply.text == "".join(each.token for each in reply.logprobs) == "It is 4."


@pytest.mark.parametrize("text", ["Strip `<think>…</think>` first.", "```xml\n</think>\n```"])
def test_an_answer_about_the_tag_is_kept(server, model, text):
    server.script = text
    assert model().ask(request()).text == text


@pytest.mark.parametrize(
    ("parameter", "message"),
    [
        ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("logprobs", "Logprobs is not enabled for this model"),
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("system", "Unsupported value: 'messages[0].role' does not support 'system'"),
        ("system", "Conversation roles must alternate user/assistant/user/assistant/..."),
    ],
)
def test_a_refused_parameter_is_left_out_from_then_on(server, model, parameter, message):
    server.script = lambda sent: (
        Failure(400, message) if f'"{parameter}"' in str(sent.body) else "ok"
    )
    fussy = model()
    for text in ("one", "two"):
        assert fussy.ask(request(text, temperature=0, logprobs=True)).text == "ok"
    assert len(server.requests) == 3
    assert "Be brief." in server.requests[2].text
    again = model()
    assert again.ask(request("one", temperature=0, logprobs=True)).cached
    assert fussy.takes_temperature == again.takes_temperature == (parameter != "temperature")


@pytest.mark.parametrize(
    ("name", "takes_temperature", "thinks"),
    [
        ("claude-3-5-haiku-latest", True, False),
        ("claude-sonnet-4-20250514", True, False),
        ("claude-haiku-4-5-20251001", True, False),
        ("claude-sonnet-4-6", True, False),
        ("anthropic:us.anthropic.claude-sonnet-4-5-20250929-v1:0", True, False),
        ("openai:anthropic/claude-sonnet-4.5", True, False),
        ("openai:anthropic/claude-opus-4.7", False, False),
        ("claude-opus-4-8", False, False),
        ("claude-sonnet-5", False, True),
        ("claude-opus-5-5", False, True),
    ],
)
def test_what_each_claude_is_first_sent(server, model, name, takes_temperature, thinks):
    model(name).ask(request(max_tokens=100, temperature=0.5))
    [sent] = server.requests
    assert ("temperature" in sent.json) == takes_temperature
    assert (sent.json["max_tokens"] > 100) == thinks


def test_of_two_keys_gemini_gets_the_one_that_its_own_client_sends(server, model, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "google")
    model("gemini-x").ask(request())
    assert server.requests[0].headers["x-goog-api-key"] == "google"


@pytest.mark.parametrize(
    "message",
    [
        "'max_tokens' or 'max_completion_tokens' is too large",
        "The maximum context length is 4096 tokens. However, you requested 25100 output tokens",
        "input length and `max_tokens` exceed context limit",
    ],
)
def test_the_reasoning_allowance_shrinks_to_what_the_server_has(server, model, message):
    refusal = Failure(400, message)
    server.script = lambda sent: refusal if sent.json["max_tokens"] > 4096 else "ok"
    assert model("vllm:qwq").ask(request(max_tokens=100)).text == "ok"
    assert 1000 < server.requests[-1].json["max_tokens"] <= 4096


@pytest.mark.parametrize(
    ("step", "error", "said"),
    [
        (Failure(401, f"Incorrect key: {KEY}"), InputError, r"\[key\] \(check OPENAI_API_KEY\)"),
        (Failure(400, "API key expired."), InputError, "check OPENAI_API_KEY"),
        (Failure(400, "Your credit balance is too low"), InputError, "credit balance"),
        (Failure(404, "no such model"), InputError, "answered 404: no such model"),
        (Failure(400, "temperature must be at most 2"), UnavailableError, "at most 2"),
        (Failure(400, "too\nlong\x1b[2J"), UnavailableError, r"too long \[2J$"),
        (Failure(503, "overloaded"), UnavailableError, "answered 503: overloaded"),
        (Raw("<html>Bad</html>", "text/html", 502), UnavailableError, "answered 502$"),
        (Raw("<html>Log in</html>", "text/html"), UnavailableError, "not JSON"),
        (Raw(f'{{"error": "bad {KEY}"}}'), UnavailableError, r"bad \[key\]"),
        (Answer("", "length"), UnavailableError, "limit of tokens before it answered"),
        (Answer("<think>Well,", "length"), UnavailableError, "limit of tokens"),
        (Answer("<think>Well,"), UnavailableError, "middle of its reasoning"),
    ],
)
def test_a_failure_names_its_cause_and_is_not_cached(server, model, monkeypatch, step, error, said):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    server.script = step
    with pytest.raises(error, match=f"^openai:gpt-4o: .*{said}"):
        model().ask(request(temperature=3))
    server.script = "fine"
    assert model().ask(request(temperature=3)).text == "fine"


def test_a_silent_server_times_out(server, model):
    server.script = Stall()
    with pytest.raises(UnavailableError, match="did not answer in time"):
        model(timeout=0.2).ask(request())


def test_a_prompt_that_the_server_cut_is_a_failure(server, model):
    server.script = Answer("Fine.", input_tokens=2048)
    with pytest.raises(UnavailableError, match="read only 2,048 tokens"):
        model("ollama:x").ask(request("word " * 5000))


@pytest.mark.parametrize("name", EVERY_FORMAT)
@pytest.mark.parametrize("finish", ["length", "refusal"])
def test_the_reason_for_stopping_is_kept(server, model, name, finish):
    server.script = Answer("I", finish)
    assert model(name).ask(request()).finish == finish


def test_a_completed_response_that_used_every_token_was_cut_off(server, model):
    server.script = "word " * 19 + "word"
    finishes = [model("responses:x").ask(request(max_tokens=n)).finish for n in (20, 21)]
    assert finishes == ["length", "stop"]


def test_the_cache_tells_requests_apart_and_contains_no_key(server, model, own_home):
    server.script = lambda _: f"reply {len(server.requests)}"
    requests = [request(), request("b\ud83c"), request(sample=1), request(temperature=1)]
    first = [model().ask(each).text for each in requests]
    assert len({*first, model("gpt-4-turbo").ask(request()).text}) == 5
    again = [model(offline=True).ask(each) for each in requests]
    assert [(each.text, each.cached) for each in again] == [(text, True) for text in first]
    with pytest.raises(OfflineError):
        model(offline=True).ask(request("new"))
    assert len(server.requests) == 5
    stored = [path.name.encode() + path.read_bytes() for path in own_home.glob("cache/*/*/*")]
    assert len(stored) == 5
    assert KEY.encode() not in b"".join(stored)


def test_the_cache_can_be_turned_off(server, model, monkeypatch, own_home):
    monkeypatch.setenv("SAYSO_LLM", "cache=false")
    assert [model().ask(request()).cached for _ in range(2)] == [False, False]
    assert list(own_home.glob("cache/*/*/*")) == []


def test_concurrency_is_bounded(server, model):
    three = threading.Barrier(3, timeout=60)

    def in_threes(sent):
        three.wait()
        return Stall(0.05, sent.prompt)

    server.script, texts = in_threes, [str(number) for number in range(12)]
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(model(concurrency=3).ask, map(request, texts)))
    assert ([each.text for each in replies], server.most_at_once) == (texts, 3)
