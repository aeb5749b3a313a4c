"""Anthropic's Messages format."""

import re
from collections import defaultdict
from typing import Any

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Finish, Reply
from sayso.llm.wire_formats.body import STREAM_INTERRUPTED, Body, Json
from sayso.llm.wire_formats.interface import (
    ClientWireFormat,
    WireRequest,
    system_text,
    without_nulls,
)
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.llm.wire_formats.reply_builder import ReplyBuilder

_FINISHES: dict[str, Finish] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "tool_use": "tool_call",
    "refusal": "refusal",
}
_ERRORS = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicMessages(ClientWireFormat):
    name = "anthropic"
    # OpenAI has paths that end in /messages too, under a thread or a stored completion.
    paths = re.compile(
        r"^(?!.*/(threads|completions)/).*/messages$"
        r"|/publishers/anthropic/models/(?!count-tokens:)[^/]+:(streamR|r)awPredict$"
        r"|/model/[^/]*anthropic\.[^/]+/invoke(-with-response-stream)?$"
    )

    def headers(self, key: str | None) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01", **({"x-api-key": key} if key else {})}

    def write_request(self, call: WireRequest) -> tuple[str, Json]:
        turns = [each for each in call.messages if each.role != "system"]
        return "/v1/messages", without_nulls(
            model=call.model,
            system=system_text(call),
            messages=[{"role": each.role, "content": each.text} for each in turns],
            max_tokens=call.max_tokens,
            temperature=call.temperature,
        )

    def _parse_request(self, request: Json, into: RequestBuilder) -> None:
        into.add_message("system", _read_content(request.get("system"), into))
        for message in request["messages"]:
            into.add_message(message["role"], _read_content(message.get("content"), into))

    def _parse_replies(self, body: Body) -> list[Reply]:
        message = _streamed(body.events) if body.streamed else body.events[0]
        draft = ReplyBuilder(finish=_FINISHES.get(message.get("stop_reason") or "", "other"))
        is_interrupted = False
        for block in message["content"]:
            kind = block["type"]
            if kind == "text":
                # Citations split a sentence into blocks, so neighbours join with nothing between.
                if is_interrupted:
                    draft.new_paragraph()
                draft.text.append(block["text"])
            elif kind.endswith("tool_use"):
                draft.call(block.get("id"), block["name"], block.get("input"))
            draft.reasoned |= kind.endswith("thinking")
            is_interrupted = kind != "text"
        usage = message.get("usage") or {}
        tokens_in = sum(usage.get(name) or 0 for name in _INPUTS) or None
        return [draft.reply(message.get("model"), tokens_in, usage.get("output_tokens"))]

    def _error(self, status: int, code: str, message: str) -> Json:
        kind = _ERRORS.get(status, "api_error" if status >= 500 else "invalid_request_error")
        return {"type": "error", "error": {"type": kind, "message": message, "code": code}}


def _read_content(content: Any, into: RequestBuilder) -> list[str]:
    if isinstance(content, str):
        return [content]
    texts = []
    for block in content or ():
        match block:
            case {"type": "text"}:
                texts.append(block["text"])
            case {"type": "tool_result" | "mcp_tool_result"}:
                into.add_message("tool", _read_content(block.get("content"), into))
            case {"type": "search_result"}:
                text = "\n".join(_read_content(block["content"], into))
                into.add_document(text, block.get("title") or block.get("source"))
            case {"type": "document", "source": {"type": "text", "data": text}}:
                into.add_document(text, block.get("title"))
            case {"type": "document", "source": {"type": "content", "content": inner}}:
                into.add_document("\n".join(_read_content(inner, into)), block.get("title"))
            case {"type": "document", "source": source}:
                into.add_file(source.get("data"), block.get("title"), source.get("media_type"))
    return texts


def _streamed(events: list[Json]) -> Json:
    """Assemble the stream into a non-streamed message, with tool input as JSON text."""
    message: Json = {}
    usage: Json = {}
    blocks: dict[int, Json] = {}
    pieces: defaultdict[int, list[str]] = defaultdict(list)
    is_finished = False
    for event in events:
        match event.get("type"):
            case "message_start":
                message = event["message"]
                usage = dict(message.get("usage") or {})
                blocks = dict(enumerate(message.get("content") or ()))
            case "content_block_start":
                blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                delta = event["delta"]
                pieces[event["index"]].append(delta.get("text") or delta.get("partial_json") or "")
            case "message_delta":
                message["stop_reason"] = event["delta"].get("stop_reason")
                usage |= without_nulls(**event.get("usage") or {})
            case "message_stop":
                is_finished = True
    if not message or not (is_finished or message.get("stop_reason")):
        raise UnavailableError(STREAM_INTERRUPTED)
    for at, parts in pieces.items():
        if blocks[at]["type"] == "text":
            blocks[at]["text"] = blocks[at].get("text", "") + "".join(parts)
        elif any(parts):
            blocks[at]["input"] = "".join(parts)
    return {**message, "usage": usage, "content": [blocks[at] for at in sorted(blocks)]}
