"""Gemini's Interactions format, with its `steps` or the earlier `outputs`."""

import re
from collections import defaultdict
from typing import Any

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Finish, Reply
from sayso.llm.wire_formats.body import STREAM_INTERRUPTED, Body, Json, as_list, provider_error
from sayso.llm.wire_formats.gemini import strings_in
from sayso.llm.wire_formats.interface import WireFormat
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.llm.wire_formats.reply_builder import ReplyBuilder

_FINISHES: dict[str, Finish] = {
    "completed": "stop",
    "requires_action": "tool_call",
    "incomplete": "length",
    "requires_continuation": "length",
    "budget_exceeded": "length",
}
_UNFINISHED = ("queued", "in_progress", "cancelled")
_CALLS = ("function_call", "mcp_server_tool_call", "code_execution_call")


class GeminiInteractions(WireFormat):
    name = "gemini-interactions"
    paths = re.compile(r"/interactions(:create)?$")

    def _parse_request(self, request: Json, into: RequestBuilder) -> None:
        into.add_message("system", [request.get("system_instruction") or ""])
        kept = ("previous_interaction_id", "cached_content")
        into.is_continued = any(map(request.get, kept))
        into.add_message("user", _read_input(request.get("input"), into))

    def _parse_replies(self, body: Body) -> list[Reply]:
        response = _streamed(body.events) if body.streamed else body.events[0]
        status = response["status"]
        if status == "failed":
            raise provider_error((response.get("errors") or ["the interaction failed"])[0])
        if status in _UNFINISHED:
            raise UnavailableError(f"the interaction is {status.replace('_', ' ')}, with no answer")
        draft = ReplyBuilder(finish=_FINISHES.get(status, "other"))
        for step in response.get("steps") or response.get("outputs") or ():
            _add_step(step, draft)
        usage = response.get("usage") or {}
        counts = usage.get("total_input_tokens"), usage.get("total_output_tokens")
        return [draft.reply(response.get("model"), *counts)]

    def _error(self, status: int, code: str, message: str) -> Json:
        return {"error": {"code": code, "message": message}}


def _read_input(given: Any, into: RequestBuilder) -> list[str]:
    """Return the top-level texts of an input, which may be text, content, steps or turns."""
    texts = []
    for item in as_list(given or []):
        match item:
            case str(text) | {"type": "text", "text": text}:
                texts.append(text)
            case {"type": "document"}:
                into.add_file(item.get("data"), None, item.get("mime_type"))
            case {"type": "user_input"} | {"role": "user"}:
                into.add_message("user", _read_input(item.get("content"), into))
            case {"type": "system_input"}:
                into.add_message("system", _read_input(item.get("content"), into))
            case {"result": list(content)}:
                into.add_message("tool", _read_input(content, into))
            case {"result": result}:
                into.add_message("tool", strings_in(result))
    return texts


def _add_step(step: Json, draft: ReplyBuilder) -> None:
    kind = step["type"]
    if kind == "text":
        draft.text.append(step.get("text") or "")
    elif kind == "model_output":
        for part in step.get("content") or ():
            _add_step(part, draft)
    else:
        if kind in _CALLS:
            draft.call(step.get("id"), step.get("name") or "code_execution", step.get("arguments"))
        draft.reasoned |= kind == "thought"
        draft.new_paragraph()


def _streamed(events: list[Json]) -> Json:
    """Assemble the stream into a non-streamed interaction."""
    response: Json = {"status": "in_progress"}
    starts: dict[int, Json] = {}
    deltas: defaultdict[int, list[Json]] = defaultdict(list)
    for event in events:
        match event:
            case {"interaction": interaction}:
                response |= interaction
            case {"status": status}:
                response["status"] = status
            case {"step": start} | {"content": start}:
                starts[event["index"]] = start
            case {"delta": delta}:
                deltas[event["index"]].append(delta)
    if response["status"] == "in_progress":
        raise UnavailableError(STREAM_INTERRUPTED)
    places = sorted({*starts, *deltas})
    steps = [step for at in places for step in _joined(starts.get(at), deltas[at])]
    return {**response, "steps": steps or response.get("steps")}


def _joined(start: Json | None, deltas: list[Json]) -> list[Json]:
    """Merge a call with its deltas. Text steps stay in pieces."""
    if not start or start["type"] not in _CALLS:
        return [start, *deltas] if start else deltas
    call, written, code = dict(start), [], []
    for delta in deltas:
        if delta["type"] == "arguments_delta":
            written.append(delta.get("arguments") or "")
        else:
            arguments = (call.get("arguments") or {}) | (delta.get("arguments") or {})
            call |= delta | {"arguments": arguments}
            code.append((delta.get("arguments") or {}).get("code") or "")
    if any(code):
        call["arguments"]["code"] = "".join(code)
    return [call | {"arguments": "".join(written)} if any(written) else call]
