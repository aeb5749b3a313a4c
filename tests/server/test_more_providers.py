"""Gemini's Interactions, Ollama and Bedrock, through their own SDKs and the real server."""

import base64
import json
import struct
import zlib

import boto3
import ollama
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError
from google import genai
from provider_server import KEY, Answer, Provider, Raw
from sample_answers import CLEAN, INVENTED, SOURCE, UNFAITHFUL

FAULTY_FILE = {"file_path": "main.py", "content": "import json\njson.parse('[]')\n"}
either_way = pytest.mark.parametrize("stream", [False, True])


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]] if text else []


def frame(kind, payload, role="event"):
    named = {":message-type": role, f":{role}-type": kind, ":content-type": "application/json"}
    head = b"".join(
        struct.pack(">B", len(name)) + name.encode() + struct.pack(">BH", 7, len(it)) + it.encode()
        for name, it in named.items()
    )
    body = json.dumps(payload).encode()
    data = struct.pack(">II", 16 + len(head) + len(body), len(head))
    data += struct.pack(">I", zlib.crc32(data)) + head + body
    return data + struct.pack(">I", zlib.crc32(data))


def whole(body):
    return Raw(json.dumps(body), "application/json")


class Interactions:
    error = Exception

    def reply(self, answer, stream):
        calls = [
            {"type": "function_call", "id": "c", "name": name, "arguments": arguments}
            for name, arguments in answer.tool_calls
        ]
        ended = {"id": "i", "model": "m", "status": "requires_action" if calls else "completed"}
        if not stream:
            said = {"type": "model_output", "content": [{"type": "text", "text": answer.text}]}
            return whole(
                ended | {"steps": [{"type": "thought", "signature": "cw=="}, said, *calls]}
            )
        steps = [({"type": "model_output"}, "text", "text", answer.text)] + [
            (it | {"arguments": {}}, "arguments_delta", "arguments", json.dumps(it["arguments"]))
            for it in calls
        ]
        events = [("interaction.created", {"interaction": ended | {"status": "in_progress"}})]
        for at, (step, kind, field, text) in enumerate(steps):
            events.append(("step.start", {"index": at, "step": step}))
            for piece in halves(text):
                events.append(("step.delta", {"index": at, "delta": {"type": kind, field: piece}}))
            events.append(("step.stop", {"index": at}))
        events.append(("interaction.completed", {"interaction": ended}))
        return Raw(
            [f"event: {k}\ndata: {json.dumps(it | {'event_type': k})}\n\n" for k, it in events]
        )

    def ask(self, base, stream, source=None):
        options = {"base_url": base, "retry_options": {"attempts": 1}}
        content = [{"type": "text", "text": "Parse it."}]
        if source:
            data = base64.b64encode(source.encode()).decode()
            content.append({"type": "document", "mime_type": "text/plain", "data": data})
        with genai.Client(api_key=KEY, http_options=options) as client:
            got = client.interactions.create(model="m", input=content, stream=stream)
            if not stream:
                return got.output_text
            return "".join(each.delta.text for each in got if each.event_type == "step.delta")

    def status_of(self, error):
        return error.status_code


class OllamaChat:
    error = ollama.ResponseError

    def said(self, text, calls):
        tools = [{"function": {"name": name, "arguments": given}} for name, given in calls]
        return {"message": {"role": "assistant", "content": text, "tool_calls": tools}}

    def reply(self, answer, stream):
        last = {"model": "m", "done": True, "done_reason": "stop"}
        if not stream:
            return whole(last | self.said(answer.text, answer.tool_calls))
        pieces = [
            *(self.said(it, []) for it in halves(answer.text)),
            self.said("", answer.tool_calls),
        ]
        lines = [*({"model": "m", "done": False} | it for it in pieces), last | self.said("", [])]
        return Raw([json.dumps(each) + "\n" for each in lines], "application/x-ndjson")

    def ask(self, base, stream, source=None):
        messages = [{"role": "system", "content": f"<source>{source}</source>"}] if source else []
        messages.append({"role": "user", "content": "Parse it."})
        got = ollama.Client(base).chat("m", messages, stream=stream)
        return "".join(each.message.content for each in (got if stream else [got]))

    def status_of(self, error):
        return error.status_code


class OllamaGenerate(OllamaChat):
    def said(self, text, calls):
        return {"response": text}

    def ask(self, base, stream, source=None):
        system = source and f"<source>{source}</source>"
        got = ollama.Client(base).generate("m", "Parse it.", system=system, stream=stream)
        return "".join(each.response for each in (got if stream else [got]))


class Converse:
    error = ClientError

    def reply(self, answer, stream):
        uses = [{"toolUseId": "c", "name": name, "input": it} for name, it in answer.tool_calls]
        stop = {"stopReason": "tool_use" if uses else "end_turn"}
        if not stream:
            content = [{"text": answer.text}, *({"toolUse": each} for each in uses)]
            return whole(stop | {"output": {"message": {"role": "assistant", "content": content}}})
        frames = [frame("messageStart", {"role": "assistant"})]
        for piece in halves(answer.text):
            frames.append(
                frame("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": piece}})
            )
        for at, use in enumerate(uses, 1):
            place, named = {"contentBlockIndex": at}, {"toolUseId": "c", "name": use["name"]}
            frames.append(frame("contentBlockStart", place | {"start": {"toolUse": named}}))
            for piece in halves(json.dumps(use["input"])):
                frames.append(
                    frame("contentBlockDelta", place | {"delta": {"toolUse": {"input": piece}}})
                )
        return Raw([*frames, frame("messageStop", stop)], "application/vnd.amazon.eventstream")

    def client(self, base):
        # With keys given, the client asks no metadata service for any.
        keys = {"aws_access_key_id": "loopback", "aws_secret_access_key": KEY}
        config = Config(retries={"total_max_attempts": 1}, defaults_mode="legacy")
        return boto3.client(
            "bedrock-runtime", "us-east-1", endpoint_url=base, config=config, **keys
        )

    def ask(self, base, stream, source=None):
        content = [{"text": "Parse it."}]
        if source:
            given = {"format": "txt", "name": "Minutes", "source": {"bytes": source.encode()}}
            content.append({"document": given})
        model = "arn:aws:bedrock:us-east-1:1:inference-profile/m"
        asked = {"modelId": model, "messages": [{"role": "user", "content": content}]}
        if not stream:
            return self.client(base).converse(**asked)["output"]["message"]["content"][0]["text"]
        events = self.client(base).converse_stream(**asked)["stream"]
        deltas = (each["contentBlockDelta"] for each in events if "contentBlockDelta" in each)
        return "".join(each["delta"]["text"] for each in deltas)

    def status_of(self, error):
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        kinds = {422: "ValidationException", 503: "ServiceUnavailableException"}
        assert type(error).__name__ == kinds[status]
        return status


WITH_TOOLS = [Interactions(), OllamaChat(), Converse()]


def each_of(apis):
    return pytest.mark.parametrize("api", apis, ids=lambda api: type(api).__name__)


every_api = each_of([*WITH_TOOLS, OllamaGenerate()])


@pytest.fixture(scope="module")
def upstream():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def gate(serve, upstream):
    named = ("--upstream", f"acme={upstream.url}", "--upstream", f"deep={upstream.url}/api")
    with serve(*named, "--gate") as server:
        server.base = f"{server.url}/proxy/acme"
        yield server


def held(api, gate, stream, why, source=None):
    with pytest.raises(api.error, match=f"this answer was held.*{why}") as raised:
        api.ask(gate.base, stream, source)
    return api.status_of(raised.value)


@every_api
@either_way
def test_a_sound_answer_passes_and_is_recorded(gate, upstream, api, stream):
    upstream.script = api.reply(Answer(CLEAN), stream)
    assert api.ask(gate.base, stream) == CLEAN
    sent = upstream.requests[-1]
    again = gate.post(f"/proxy/acme{sent.path}", data=sent.body)
    assert again.headers["X-Sayso-Decision"] == "auto_approved"
    case = gate.finished(again.headers["X-Sayso-Interaction"])["case"]
    assert (case["model"], case["prompt"], case["response"]) == ("m", "Parse it.", CLEAN)


@every_api
@either_way
def test_a_faulty_answer_is_held(gate, upstream, api, stream):
    upstream.script = api.reply(Answer(INVENTED), stream)
    assert held(api, gate, stream, "json.parse does not exist") == 422


@each_of(WITH_TOOLS)
@either_way
def test_a_faulty_tool_call_is_held(gate, upstream, api, stream):
    upstream.script = api.reply(Answer(tool_calls=[("Write", FAULTY_FILE)]), stream)
    assert held(api, gate, stream, "json.parse does not exist") == 422


@every_api
def test_an_answer_that_strays_from_its_source_is_held(gate, upstream, api):
    upstream.script = api.reply(Answer(UNFAITHFUL), False)
    assert held(api, gate, False, "5.75", SOURCE) == 422


@every_api
@pytest.mark.parametrize("harm", ["no end", "a damaged event"])
def test_a_damaged_stream_is_held(gate, upstream, api, harm):
    upstream.script = reply = api.reply(Answer(CLEAN), True)
    if harm == "no end":
        reply.body.pop()
    else:
        reply.body[1] = reply.body[1][:-9] + reply.body[1][-2:]
    assert held(api, gate, True, "could not be checked") == 503


def test_an_exception_in_a_bedrock_stream_is_reported(gate, upstream):
    upstream.script = reply = Converse().reply(Answer(CLEAN), True)
    reply.body.insert(2, frame("throttlingException", {"message": "Slow down"}, "exception"))
    assert held(Converse(), gate, True, "Slow down") == 503


@pytest.mark.parametrize(("text", "status"), [(CLEAN, 200), (INVENTED, 422)])
def test_anthropics_format_is_read_inside_a_bedrock_stream(gate, upstream, text, status):
    events = [
        {"type": "message_start", "message": {"model": "m"}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text"}},
        {"type": "content_block_delta", "index": 0, "delta": {"text": text}},
        {"type": "message_stop"},
    ]
    packed = (base64.b64encode(json.dumps(each).encode()).decode() for each in events)
    upstream.script = Raw([frame("chunk", {"bytes": each}) for each in packed])
    path = "/proxy/acme/model/anthropic.m/invoke-with-response-stream"
    assert gate.post(path, {"messages": []}).status_code == status


def test_the_upstreams_own_path_counts_towards_the_route(gate, upstream):
    upstream.script = OllamaChat().reply(Answer(INVENTED), False)
    assert gate.post("/proxy/deep/chat", {"model": "m", "messages": []}).status_code == 422
