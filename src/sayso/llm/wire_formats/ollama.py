"""Ollama's own format, of /api/chat and /api/generate."""

import re

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Finish, Reply
from sayso.llm.wire_formats.body import STREAM_INTERRUPTED, Body, Json, read_body
from sayso.llm.wire_formats.interface import WireFormat
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.llm.wire_formats.reply_builder import ReplyBuilder

_FINISHES: dict[str, Finish] = {"stop": "stop", "length": "length"}


class Ollama(WireFormat):
    name = "ollama"
    paths = re.compile(r"/api/(chat|generate)$")

    def _parse_request(self, request: Json, into: RequestBuilder) -> None:
        into.add_message("system", [request.get("system") or ""])
        into.add_message("user", [request.get("prompt") or ""])
        into.is_continued = bool(request.get("context"))
        for message in request.get("messages") or ():
            into.add_message(message["role"], [message.get("content") or ""])

    def _read(self, data: bytes) -> Body:
        """Parse the body. A stream has one object a line."""
        lines = [line.strip() for line in data.split(b"\n") if line.strip()]
        if len(lines) > 1 and lines[0].endswith(b"}"):
            return read_body(b"[" + b",".join(lines) + b"]")
        return read_body(data)

    def _parse_replies(self, body: Body) -> list[Reply]:
        last = body.events[-1]
        if not last.get("done"):
            raise UnavailableError(STREAM_INTERRUPTED)
        draft = ReplyBuilder(finish=_FINISHES.get(last.get("done_reason") or "stop", "other"))
        for event in body.events:
            message = event.get("message") or {}
            draft.text.append(message.get("content") or event.get("response") or "")
            draft.reasoned |= bool(message.get("thinking") or event.get("thinking"))
            for call in message.get("tool_calls") or ():
                tool = call["function"]
                draft.call(call.get("id"), tool["name"], tool.get("arguments"))
            draft.add_tokens(event.get("logprobs"))
        counts = last.get("prompt_eval_count"), last.get("eval_count")
        return [draft.reply(last.get("model"), *counts)]

    def _error(self, status: int, code: str, message: str) -> Json:
        return {"error": message}
