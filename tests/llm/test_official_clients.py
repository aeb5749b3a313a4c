"""The providers' own SDKs accept the scripted server, and the formats read the same exchanges."""

import json

import pytest
from optional_dependencies import require
from provider_server import KEY, Answer, Raw

from sayso.llm.wire_formats import CLIENT_FORMATS, wire_format_for

TEXT = "Grüße\u2028🌅\n```python\nx = 1\n```"
CALLS = [("write", {"path": "a.py", "text": 'print("é")'}), ("list", {})]
TURN = [{"role": "user", "content": "Hi"}]


def openai_client(url):
    require("openai")
    import openai

    return openai.OpenAI(
        base_url=f"{url}/v1", api_key=KEY, max_retries=0, _strict_response_validation=True
    )


def chat(url, stream):
    with openai_client(url) as client:
        if stream:
            with client.chat.completions.stream(model="m", messages=TURN) as events:
                whole = events.get_final_completion()
        else:
            whole = client.chat.completions.create(model="m", messages=TURN)
    message = whole.choices[0].message
    calls = [each.function for each in message.tool_calls]
    return message.content, [(each.name, json.loads(each.arguments)) for each in calls]


def responses(url, stream):
    with openai_client(url) as client:
        if stream:
            with client.responses.stream(model="m", input="Hi") as events:
                whole = events.get_final_response()
        else:
            whole = client.responses.create(model="m", input="Hi")
    calls = [each for each in whole.output if each.type == "function_call"]
    return whole.output_text, [(each.name, json.loads(each.arguments)) for each in calls]


def messages(url, stream):
    require("anthropic")
    import anthropic

    options = {"max_retries": 0, "_strict_response_validation": True}
    with anthropic.Anthropic(base_url=url, api_key=KEY, **options) as client:
        if stream:
            with client.messages.stream(model="m", messages=TURN, max_tokens=99) as events:
                blocks = events.get_final_message().content
        else:
            blocks = client.messages.create(model="m", messages=TURN, max_tokens=99).content
    text = "".join(each.text for each in blocks if each.type == "text")
    return text, [(each.name, each.input) for each in blocks if each.type == "tool_use"]


def gemini(url, stream):
    require("google.genai")
    from google import genai

    with genai.Client(vertexai=False, api_key=KEY, http_options={"base_url": url}) as client:
        if stream:
            chunks = list(client.models.generate_content_stream(model="m", contents="Hi"))
        else:
            chunks = [client.models.generate_content(model="m", contents="Hi")]
    calls = [call for each in chunks for call in each.function_calls or ()]
    return "".join(each.text or "" for each in chunks), [(each.name, each.args) for each in calls]


CLIENTS = {"openai": chat, "openai-responses": responses, "anthropic": messages, "gemini": gemini}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("name", CLIENTS)
def test_the_sdk_and_the_wire_format_read_the_same(server, name, stream):
    server.script = Answer(TEXT, tool_calls=CALLS, thinking="Let me see.")
    assert CLIENTS[name](server.url, stream) == (TEXT, CALLS)
    [sent], [body] = server.requests, server.sent
    wire_format = wire_format_for(sent.path)
    asked = wire_format.read_request(sent.path, sent.body)
    assert (wire_format.name, asked.model, asked.stream, asked.prompt) == (name, "m", stream, "Hi")
    [reply] = wire_format.read_replies(body)
    assert (reply.text, reply.finish, reply.model) == (TEXT, "tool_call", "m")
    assert [(each.name, json.loads(each.arguments)) for each in reply.tool_calls] == CALLS


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("stream", [False, True])
def test_text_completions(server, stream):
    server.script = TEXT
    with openai_client(server.url) as client:
        client._strict_response_validation = not stream  # Its type wants a reason in each chunk.
        got = client.completions.create(model="m", prompt="Hi", stream=stream)
        assert "".join(each.choices[0].text for each in (got if stream else [got])) == TEXT
    wire_format = wire_format_for(server.requests[0].path)
    assert wire_format.read_request("", server.requests[0].body).prompt == "Hi"
    assert [each.text for each in wire_format.read_replies(server.sent[0])] == [TEXT]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("openai", "UnprocessableEntityError"),
        ("openai-responses", "UnprocessableEntityError"),
        ("anthropic", "UnprocessableEntityError"),
        ("gemini", "ClientError"),
    ],
)
def test_the_sdk_raises_our_errors(server, name, error, stream):
    server.script = Raw(
        CLIENT_FORMATS[name].error_body(422, "held", "Not so."), "application/json", 422
    )
    with pytest.raises(Exception, match=r"Not so\.") as raised:
        CLIENTS[name](server.url, stream)
    assert type(raised.value).__name__ == error
    assert "held" in json.dumps(getattr(raised.value, "body", None) or raised.value.details)
