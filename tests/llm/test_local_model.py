"""The clients and the formats against llama.cpp, which speaks three of the four formats."""

import json

import msgspec
import pytest

import sayso
from sayso.core.cache import Cache
from sayso.core.config import load_settings
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.llm.interface import Message, ModelRequest
from sayso.llm.models import open_model
from sayso.llm.wire_formats import wire_format_for

pytestmark = pytest.mark.local_model

QUESTION = "What is the capital of France?"
TURN = [{"role": "user", "content": QUESTION}]


def ask(name, text, providers=None, **fields):
    settings = load_settings({"llm": {"providers": providers or {}}})
    request = ModelRequest(messages=(Message("user", text),), temperature=0, **fields)
    return open_model(name, settings, Cache(settings.home)).ask(request)


@pytest.mark.parametrize("api", ["openai", "openai-responses", "anthropic"])
def test_each_format_gets_an_answer(local_model_url, api):
    own = {"own": {"url": local_model_url, "api": api}}
    reply = ask("own:smollm2", QUESTION, own, max_tokens=16)
    assert "Paris" in reply.text
    assert reply.input_tokens > reply.output_tokens > 0
    assert ask("own:smollm2", "Tell a long story.", own, max_tokens=16).finish == "length"


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/v1/chat/completions", {"messages": TURN, "max_tokens": 6}),
        ("/v1/completions", {"prompt": "The capital of France is called", "max_tokens": 1}),
        ("/v1/responses", {"input": TURN, "max_output_tokens": 6}),
        ("/v1/messages", {"messages": TURN, "max_tokens": 6}),
    ],
)
def test_a_stream_reads_as_the_whole_reply_does(local_model_url, path, fields):
    """Only the sure words are asked for: the rest varies with the server's own cache."""
    texts = []
    for stream in (False, True):
        body = json.dumps({**fields, "model": "smollm2", "temperature": 0, "stream": stream})
        headers = {"Content-Type": "application/json"}
        response = Http(300, False).post(local_model_url + path, body.encode(), headers)
        texts += [each.text for each in wire_format_for(path).read_replies(response.body)]
    assert texts[0] == texts[1]
    assert "Paris" in texts[0]


def test_real_logprobs_reach_the_confidence_measure(local_model):
    task = "Write a Python function that adds two numbers, in a code block."
    reply = ask(local_model, task, max_tokens=60, logprobs=True)
    assert "".join(each.token for each in reply.logprobs) == reply.text
    with sayso.Checker(offline=True) as checker:
        case = sayso.Case(response=reply.text, logprobs=msgspec.to_builtins(reply.logprobs))
        assert checker.check(case).code.confidence is not None


def test_a_prompt_beyond_the_context_gives_the_servers_message(local_model):
    with pytest.raises(UnavailableError, match=r"answered 400: .*context"):
        ask(local_model, "word " * 9000)


def test_a_model_too_small_to_judge_leaves_the_claim_unchecked(local_model):
    case = sayso.Case(response="Dragons guard the lockers.", sources=["The pool opens early."])
    with sayso.Checker(detector="judge", llm={"judge": local_model}) as checker:
        report = checker.check(case)
    assert (report.decision, report.findings) == ("incomplete", ())
    assert "could not be read" in report.unchecked[0].reason
