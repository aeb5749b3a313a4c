"""Writes answers in each provider's format for the scripted server, without using sayso."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property


@dataclass
class Answer:
    text: str = ""
    finish: str = "stop"
    """stop, length or refusal."""
    tool_calls: list = field(default_factory=list)
    """Pairs of a name and a dict of arguments."""
    thinking: str = ""
    logprob: float | Callable[[str], float] = -0.01
    """Of every token, or by token. They are sent only when the request asks for them."""
    input_tokens: int | None = None
    """By default, the number of words in the request."""

    @property
    def tokens(self):
        return re.findall(r"\s*\w+|\s*[^\w\s]|\s+", self.text)

    def scored(self, token):
        value = self.logprob(token) if callable(self.logprob) else self.logprob
        return {"token": token, "logprob": value, "bytes": [*token.encode()], "top_logprobs": []}


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    """By lower-case name."""
    body: bytes

    @cached_property
    def json(self):
        try:
            return json.loads(self.body)
        except ValueError:
            return {}

    @property
    def api(self):
        if re.search("generateContent", self.path, re.IGNORECASE):
            return "gemini"
        last = self.path.partition("?")[0].rpartition("/")[2]
        return {"messages": "anthropic", "responses": "openai-responses"}.get(last, "openai")

    @property
    def model(self):
        named = re.search(r"/models/([^/:]+)", self.path)
        return named[1] if named else self.json.get("model", "scripted")

    @property
    def stream(self):
        return bool(self.json.get("stream")) or ":stream" in self.path

    @property
    def temperature(self):
        return self.json.get("generationConfig", self.json).get("temperature")

    @property
    def messages(self):
        """Pairs of a role and a text, with the instructions first."""
        system = [self.json.get(name) for name in ("system", "instructions", "systemInstruction")]
        turns = [self.json.get(name) for name in ("messages", "input", "contents", "prompt")]
        turns = next(filter(None, turns), [])
        turns = [{"content": turns}] if isinstance(turns, str) else turns
        return [("system", _text(each)) for each in system if each] + [
            (each.get("role", "user") if isinstance(each, dict) else "user", _text(each))
            for each in turns
        ]

    @property
    def prompt(self):
        """The last user message."""
        return next((text for role, text in reversed(self.messages) if role == "user"), "")

    @property
    def text(self):
        """All messages together."""
        return "\n\n".join(text for _, text in self.messages)


def _text(content):
    if isinstance(content, dict):
        return _text(content.get("text") or content.get("content") or content.get("parts"))
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    return content if isinstance(content, str) else ""


def error_for(request, status, message):
    if request.api == "anthropic":
        return {"type": "error", "error": {"type": "api_error", "message": message}}
    if request.api == "gemini":
        return {"error": {"code": status, "message": message, "status": "UNKNOWN"}}
    return {"error": {"message": message, "type": "server_error", "param": None, "code": None}}


def render(answer, request):
    """The body, as a list of pieces when it is streamed, and its content type."""
    counts = answer.input_tokens or len(request.text.split()), len(answer.tokens)
    whole, events = _WRITERS[request.api](answer, request, *counts)
    if not request.stream:
        return _json(whole), "application/json"
    if request.api == "gemini" and "alt=sse" not in request.path:
        pieces = [f"{',' if at else '['}{_json(each)}\r\n" for at, each in enumerate(events)]
        return [*pieces, "]"], "application/json"
    end = "\r\n\r\n" if request.api == "gemini" else "\n\n"
    pieces = [
        (f"event: {each['type']}\n" if "type" in each else "") + f"data: {_json(each)}{end}"
        for each in events
    ]
    return pieces + ["data: [DONE]\n\n"] * (request.api == "openai"), "text/event-stream"


def _json(value):
    return json.dumps(value, ensure_ascii=False)


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _chat(answer, request, tokens_in, tokens_out):
    finish = {"refusal": "content_filter"}.get(answer.finish, answer.finish)
    finish = "tool_calls" if answer.tool_calls else finish
    head = {"id": "chatcmpl-1", "created": 1, "model": request.model}
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out}
    usage["total_tokens"] = tokens_in + tokens_out
    if "prompt" in request.json:
        head["object"] = "text_completion"
        choice = {"index": 0, "text": answer.text, "finish_reason": finish}
        pieces = [{"index": 0, "text": each} for each in answer.tokens] + [{**choice, "text": ""}]
        whole = {**head, "choices": [choice], "usage": usage}
        return whole, [{**head, "choices": [each]} for each in pieces]

    def logprobs(tokens):
        return {"content": [*map(answer.scored, tokens)]} if request.json.get("logprobs") else None

    def chunk(delta, **rest):
        choice = {"index": 0, "delta": delta, "finish_reason": None, **rest}
        return {**head, "object": "chat.completion.chunk", "choices": [choice]}

    thoughts = {"reasoning_content": answer.thinking} if answer.thinking else {}
    message = {"role": "assistant", "content": answer.text, **thoughts}
    events = [chunk({**message, "content": ""})]
    events += [chunk({"content": each}, logprobs=logprobs([each])) for each in answer.tokens]
    for at, (name, arguments) in enumerate(answer.tool_calls):
        call = {"id": f"call_{at}", "type": "function"}
        function = {"name": name, "arguments": _json(arguments)}
        message.setdefault("tool_calls", []).append({**call, "function": function})
        pieces = [{**call, "function": {"name": name, "arguments": ""}}]
        pieces += [{"function": {"arguments": each}} for each in _halves(_json(arguments))]
        events += [chunk({"tool_calls": [{"index": at, **each}]}) for each in pieces]
    events.append(chunk({}, finish_reason=finish))
    if (request.json.get("stream_options") or {}).get("include_usage"):
        events.append({**chunk({}), "choices": [], "usage": usage})
    choice = {"index": 0, "message": message, "finish_reason": finish}
    choice["logprobs"] = logprobs(answer.tokens)
    return {**head, "object": "chat.completion", "choices": [choice], "usage": usage}, events


def _responses(answer, request, tokens_in, tokens_out):
    scored = [*map(answer.scored, answer.tokens)] if request.json.get("include") else []
    part = {"type": "output_text", "text": answer.text, "annotations": [], "logprobs": scored}
    summary = [{"type": "summary_text", "text": answer.thinking}]
    done = {"status": "completed"}
    items = [{"type": "reasoning", "id": "rs_1", "summary": summary}] * bool(answer.thinking)
    items.append({"type": "message", "id": "msg_1", "role": "assistant", "content": [part], **done})
    for at, (name, arguments) in enumerate(answer.tool_calls):
        call = {"type": "function_call", "id": f"fc_{at}", "call_id": f"call_{at}", "name": name}
        items.append({**call, "arguments": _json(arguments), **done})
    reason = {"length": "max_output_tokens", "refusal": "content_filter"}.get(answer.finish)
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": request.model}
    head |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "error": None}
    usage = {
        "input_tokens": tokens_in,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": tokens_out,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": tokens_in + tokens_out,
    }
    whole = {**head, "status": "incomplete" if reason else "completed", "output": items}
    whole |= {"incomplete_details": reason and {"reason": reason}, "usage": usage}
    events = [("created", {"response": {**head, "status": "in_progress", "output": []}})]
    for at, item in enumerate(items):
        place = {"output_index": at, "item_id": item["id"]}
        empty = {"message": {"content": []}, "function_call": {"arguments": ""}}
        events.append(("output_item.added", {**place, "item": item | empty.get(item["type"], {})}))
        if item["type"] == "message":
            inner = {**place, "content_index": 0, "logprobs": []}
            events.append(("content_part.added", {**inner, "part": {**part, "text": ""}}))
            events += [("output_text.delta", {**inner, "delta": each}) for each in answer.tokens]
            events.append(("output_text.done", {**inner, "text": answer.text}))
        for half in _halves(item["arguments"]) if "arguments" in item else ():
            events.append(("function_call_arguments.delta", {**place, "delta": half}))
        events.append(("output_item.done", {**place, "item": item}))
    events.append((whole["status"], {"response": whole}))
    return whole, [
        {"type": f"response.{kind}", "sequence_number": at, **fields}
        for at, (kind, fields) in enumerate(events)
    ]


def _anthropic(answer, request, tokens_in, tokens_out):
    blocks = []  # Each is the whole block, how it differs at its start, and its deltas.
    if answer.thinking:
        block = {"type": "thinking", "thinking": answer.thinking, "signature": "c2ln"}
        deltas = [{"type": "thinking_delta", "thinking": answer.thinking}]
        blocks.append((block, {"thinking": ""}, deltas))
    if answer.text:
        deltas = [{"type": "text_delta", "text": each} for each in answer.tokens]
        blocks.append(({"type": "text", "text": answer.text}, {"text": ""}, deltas))
    for at, (name, arguments) in enumerate(answer.tool_calls):
        block = {"type": "tool_use", "id": f"call_{at}", "name": name, "input": arguments}
        halves = _halves(_json(arguments))
        deltas = [{"type": "input_json_delta", "partial_json": each} for each in halves]
        blocks.append((block, {"input": {}}, deltas))
    reason = {"stop": "end_turn", "length": "max_tokens"}.get(answer.finish, answer.finish)
    end = {"stop_reason": "tool_use" if answer.tool_calls else reason, "stop_sequence": None}
    usage = {"input_tokens": tokens_in, "output_tokens": tokens_out}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": request.model}
    start = {**head, "content": [], "usage": {**usage, "output_tokens": 1}}
    events = [{"type": "message_start", "message": start}, {"type": "ping"}]
    for at, (block, empty, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": at, "content_block": block | empty})
        events += [{"type": "content_block_delta", "index": at, "delta": each} for each in deltas]
        events.append({"type": "content_block_stop", "index": at})
    events.append({"type": "message_delta", "delta": end, "usage": {"output_tokens": tokens_out}})
    whole = {**head, "content": [block for block, _, _ in blocks], **end, "usage": usage}
    return whole, [*events, {"type": "message_stop"}]


def _gemini(answer, request, tokens_in, tokens_out):
    def chunk(parts, tokens=(), **rest):
        candidate = {"index": 0, "content": {"role": "model", "parts": parts}, **rest}
        if request.json.get("generationConfig", {}).get("responseLogprobs"):
            scored = map(answer.scored, tokens)
            chosen = [
                {"token": each["token"], "logProbability": each["logprob"]} for each in scored
            ]
            candidate["logprobsResult"] = {"chosenCandidates": chosen}
        usage = {"promptTokenCount": tokens_in, "candidatesTokenCount": tokens_out}
        return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": request.model}

    reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[answer.finish]
    thoughts = [{"text": answer.thinking, "thought": True}] * bool(answer.thinking)
    calls = [
        {"functionCall": {"id": f"call_{at}", "name": name, "args": arguments}}
        for at, (name, arguments) in enumerate(answer.tool_calls)
    ]
    events = [chunk([each]) for each in thoughts]
    events += [chunk([{"text": each}], [each]) for each in answer.tokens]
    events.append(chunk(calls or [{"text": ""}], finishReason=reason))
    parts = [*thoughts, {"text": answer.text}, *calls]
    return chunk(parts, answer.tokens, finishReason=reason), events


_WRITERS = {
    "openai": _chat,
    "openai-responses": _responses,
    "anthropic": _anthropic,
    "gemini": _gemini,
}
