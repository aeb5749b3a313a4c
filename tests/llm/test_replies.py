import json
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from provider_formats import Answer, Received, render

from sayso.core.errors import UnavailableError
from sayso.llm.wire_formats import CLIENT_FORMATS

TEXT = "좋은 아침\u2028🌅 and more"
PATHS = {
    "openai": "/chat/completions",
    "openai-responses": "/responses",
    "anthropic": "/messages",
    "gemini": "/models/m:streamGenerateContent?alt=sse",
}


def pieces(name, path=None):
    asked = {"stream": True, "logprobs": True, "include": ["logprobs"]}
    request = Received("POST", path or PATHS[name], {}, json.dumps(asked).encode())
    return render(Answer(TEXT, tool_calls=[("f", {"a": 1})], thinking="Hm."), request)[0]


def read(name, body):
    body = body if isinstance(body, str) else json.dumps(body)
    return CLIENT_FORMATS[name].read_replies(body.encode())


def stream(*events):
    return "".join(f"data: {json.dumps(each)}\n\n" for each in events)


def delta(index=0, finish=None, **fields):
    return {"choices": [{"index": index, "delta": fields, "finish_reason": finish}]}


def candidate(*parts, **fields):
    return {"candidates": [{"content": {"parts": list(parts)}, **fields}]}


def calls(reply):
    return [(each.name, json.loads(each.arguments)) for each in reply.tool_calls]


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize(
    "change",
    [
        lambda body: body.replace("\n", "\r\n"),
        lambda body: body.replace("\n", "\r"),
        lambda body: (
            "\ufeff: waiting\n\nretry: 5\nother: 1\n\n" + body.replace("data: ", ":\ndata:")
        ),
        lambda body: body.replace(', "', ',\ndata: "'),
        lambda body: body.rstrip(),
    ],
    ids=["crlf", "cr", "comments", "several lines", "no last line end"],
)
def test_every_spelling_of_a_stream_reads_the_same(name, change):
    [reply] = read(name, change("".join(pieces(name)).replace("\r\n", "\n")))
    assert (reply.text, calls(reply)) == (TEXT, [("f", {"a": 1})])


@pytest.mark.parametrize(
    ("name", "path"), [*PATHS.items(), ("gemini", "/models/m:streamGenerateContent")]
)
def test_a_stream_cut_anywhere_is_whole_or_refused(name, path):
    body = "".join(pieces(name, path)).encode()
    [whole] = CLIENT_FORMATS[name].read_replies(body)
    assert whole.text == TEXT
    for end in range(0, len(body), 7):
        with suppress(UnavailableError):
            [reply] = CLIENT_FORMATS[name].read_replies(body[:end])
            assert (reply.text, reply.tool_calls) == (whole.text, whole.tool_calls)


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("openai", stream({"error": {"message": "Overloaded"}}) + "data: [DONE]\n\n"),
        ("openai", 'error: {"message": "Overloaded"}\n\ndata: [DONE]\n\n'),
        ("openai-responses", stream({"type": "error", "message": "Overloaded"})),
        (
            "openai-responses",
            stream({"type": "response.failed", "response": {"error": {"message": "Overloaded"}}}),
        ),
        ("anthropic", "event: error\n" + stream({"error": {"message": "Overloaded"}})),
        ("gemini", json.dumps({"error": {"code": 503, "message": "Overloaded"}}, indent=2)),
    ],
)
def test_an_error_in_the_stream_gives_its_cause(name, error):
    with pytest.raises(UnavailableError, match=r"reported an error: Overloaded$"):
        read(name, "".join(pieces(name)[:3]) + error)


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize("body", ["", "{}", "[]", "null", "<html>", "data: [DONE]\n\n", ": hi\n\n"])
def test_a_body_with_no_answer_is_no_reply(name, body):
    with pytest.raises(UnavailableError):
        read(name, body)


@pytest.mark.parametrize(("name", "other"), [(a, b) for a in PATHS for b in PATHS if a != b])
def test_another_providers_stream_is_no_reply(name, other):
    with pytest.raises(UnavailableError):
        read(name, "".join(pieces(other)))


@pytest.mark.parametrize(
    ("name", "body", "said"),
    [
        ("openai-responses", {"status": "queued", "output": []}, "is queued"),
        ("openai-responses", {"status": "completed", "output": []}, "no answer"),
        ("openai", {"choices": [{"finish_reason": "stop"}]}, "no answer"),
        ("openai", stream(delta(content="a"), delta(1, "stop", content="b")), "broke off"),
        ("gemini", candidate(finishReason="MALFORMED_FUNCTION_CALL"), "MALFORMED"),
    ],
)
def test_an_unfinished_answer_gives_its_cause(name, body, said):
    with pytest.raises(UnavailableError, match=said):
        read(name, body)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("gemini", {"promptFeedback": {"blockReason": "SAFETY"}}),
        ("openai", {"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}),
        ("openai-responses", {"output": [{"type": "message", "content": [{"refusal": "No."}]}]}),
    ],
)
def test_a_refusal_is_marked(name, body):
    assert [each.finish for each in read(name, body)] == ["refusal"]


def test_choices_and_halves_of_characters_are_put_together():
    halves = delta(1, content="\ud83c"), delta(0, "stop", content="a"), delta(1, content="\udf05")
    replies = read("openai", stream(*halves, delta(1, "length"), {"choices": [], "usage": {}}))
    assert [(each.text, each.finish) for each in replies] == [("a", "stop"), ("🌅", "length")]
    two = [candidate({"text": str(at)}, index=at, finishReason="STOP") for at in (1, 0)]
    assert [each.text for each in read("gemini", two)] == ["0", "1"]


def call_piece(index, arguments, id_=None):
    function = {"arguments": arguments, "name": id_ and f"tool_{id_}"}
    return delta(tool_calls=[{"index": index, "id": id_, "function": function}])


@pytest.mark.parametrize(
    "events",
    [
        [(0, "", "a"), (1, '{"n"', "b"), (0, '{"n":1}'), (1, ":2}")],
        [(0, '{"n":1}', "a"), (0, '{"n"', "b"), (0, ":2}")],
        [(None, {"n": 1}, "a"), (None, {"n": 2}, "b")],
    ],
    ids=["interleaved", "one index", "no index"],
)
def test_parallel_tool_calls_stay_apart(events):
    [reply] = read("openai", stream(*(call_piece(*each) for each in events), delta(finish="stop")))
    assert calls(reply) == [("tool_a", {"n": 1}), ("tool_b", {"n": 2})]
    assert [each.id for each in reply.tool_calls] == ["a", "b"]


def test_every_kind_of_tool_item_is_a_call():
    patch = {"type": "create_file", "path": "a.py", "diff": "+x"}
    items = [
        {"type": "custom_tool_call", "call_id": "c", "name": "run", "input": '"free text"'},
        {"type": "apply_patch_call", "operation": patch},
        {"type": "shell_call", "action": {"commands": ["ls"]}},
        {"type": "local_shell_call", "action": {"command": ["ls"]}},
        {"type": "code_interpreter_call", "code": "1 + 1"},
        {"type": "web_search_call"},
    ]
    done = [{"type": "response.output_item.done", "item": each} for each in items]
    bare_end = {"type": "response.completed", "response": {"output": []}}
    for body in ({"output": items}, stream(*done, bare_end)):
        assert calls(read("openai-responses", body)[0]) == [
            ("run", "free text"),
            ("apply_patch", patch),
            ("shell", {"commands": ["ls"]}),
            ("local_shell", {"command": ["ls"]}),
            ("code_interpreter", {"language": "python", "code": "1 + 1"}),
        ]


def test_geminis_code_and_streamed_arguments_are_calls():
    halves = [{"partialArgs": [{"jsonPath": "$.text", "stringValue": each}]} for each in "ab"]
    parts = [{"executableCode": {"language": "PYTHON", "code": "1"}}]
    parts += [{"functionCall": each} for each in ({"name": "write"}, *halves)]
    [reply] = read("gemini", [*map(candidate, parts), candidate(finishReason="STOP")])
    code = {"language": "python", "code": "1"}
    assert calls(reply) == [("code_execution", code), ("write", {"text": "ab"})]


def test_cited_blocks_join_but_a_tool_call_ends_a_paragraph():
    a, b, c = ({"type": "text", "text": each} for each in ("It opens ", "at 7.", "```py"))
    search = {"type": "server_tool_use", "name": "web_search", "input": {}}
    [reply] = read("anthropic", {"content": [a, b, search, c], "stop_reason": "end_turn"})
    assert reply.text == "It opens at 7.\n\n```py"


def test_mistrals_reasoning_and_older_logprobs():
    content = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "4"}]
    assert read("openai", {"choices": [{"message": {"content": content}}]})[0].text == "4"
    logprobs = {"tokens": ["a", "b"], "token_logprobs": [None, -1]}
    [reply] = read("openai", {"choices": [{"text": "ab", "logprobs": logprobs}]})
    assert [each.logprob for each in reply.logprobs] == [-9999, -1]


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from slots(value[key])


@pytest.mark.parametrize("name", PATHS)
@settings(max_examples=150, deadline=None, database=None)
@given(data=st.data())
def test_a_damaged_stream_is_refused_or_can_be_stored(name, data):
    events = [json.loads(each.partition("data: ")[2]) for each in pieces(name) if "{" in each]
    places = list(slots(events))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = data.draw(st.sampled_from([None, 7, -1.5, True, "\ud83c", [], [[]], {"a": 1}]))
    with suppress(UnavailableError):
        assert msgspec.json.encode(read(name, stream(*events))).startswith(b"[{")
