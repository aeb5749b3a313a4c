"""Amazon Bedrock's Converse format."""

import json
import re
from collections import defaultdict
from typing import Any

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Finish, Reply
from sayso.llm.wire_formats.body import STREAM_INTERRUPTED, Body, Json, provider_error
from sayso.llm.wire_formats.interface import WireFormat
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.llm.wire_formats.reply_builder import ReplyBuilder

_FINISHES: dict[str, Finish] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "tool_use": "tool_call",
    "guardrail_intervened": "refusal",
    "content_filtered": "refusal",
}
_ERRORS = {
    404: "ResourceNotFoundException",
    429: "ThrottlingException",
    502: "InternalServerException",
    503: "ServiceUnavailableException",
}
_TEXT_FORMATS = ("csv", "html", "md", "txt")


class BedrockConverse(WireFormat):
    name = "bedrock"
    paths = re.compile(r"/model/.+/converse(-stream)?$")

    def _parse_request(self, request: Json, into: RequestBuilder) -> None:
        into.add_message("system", _read_content(request.get("system"), into))
        for message in request.get("messages") or ():
            into.add_message(message["role"], _read_content(message["content"], into))

    def _parse_replies(self, body: Body) -> list[Reply]:
        response = _streamed(body.events) if body.streamed else body.events[0]
        if (reason := response["stopReason"]).startswith("malformed"):
            raise provider_error(reason.replace("_", " "))
        draft = ReplyBuilder(finish=_FINISHES.get(reason, "other"))
        for block in response["output"]["message"]["content"]:
            match block:
                case {"text": text}:
                    draft.text.append(text)
                case {"citationsContent": cited}:
                    draft.text += (each["text"] for each in cited.get("content") or ())
                case {"toolUse": use}:
                    draft.call(use.get("toolUseId"), use["name"], use.get("input"))
                    draft.new_paragraph()
                case _:
                    draft.reasoned |= "reasoningContent" in block
                    draft.new_paragraph()
        usage = response.get("usage") or {}
        return [draft.reply(None, usage.get("inputTokens"), usage.get("outputTokens"))]

    def _error(self, status: int, code: str, message: str) -> Json:
        return {"__type": _ERRORS.get(status, "ValidationException"), "message": message}


def _read_content(content: Any, into: RequestBuilder) -> list[str]:
    texts = []
    for block in content or ():
        match block:
            case {"text": text} | {"guardContent": {"text": {"text": text}}}:
                texts.append(text)
            case {"json": value}:
                texts.append(json.dumps(value, ensure_ascii=False))
            case {"toolResult": result}:
                into.add_message("tool", _read_content(result.get("content"), into))
            case {"searchResult": found}:
                text = "\n".join(_read_content(found["content"], into))
                into.add_document(text, found.get("title"))
            case {"document": {"source": {"text": text}} as document}:
                into.add_document(text, document.get("name"))
            case {"document": {"source": {"content": inner}} as document}:
                into.add_document("\n".join(_read_content(inner, into)), document.get("name"))
            case {"document": document}:
                is_text = document.get("format", "txt") in _TEXT_FORMATS
                media_type = "text/plain" if is_text else "application/octet-stream"
                into.add_file(document["source"].get("bytes"), document.get("name"), media_type)
    return texts


def _streamed(events: list[Json]) -> Json:
    """Assemble the stream into a non-streamed reply, with tool input as JSON text."""
    response: Json = {}
    blocks: defaultdict[int, Json] = defaultdict(dict)
    texts: defaultdict[int, list[str]] = defaultdict(list)
    inputs: defaultdict[int, list[str]] = defaultdict(list)
    for event in events:
        match event:
            case {"contentBlockStart": {"contentBlockIndex": at, "start": start}}:
                blocks[at] |= start
            case {"contentBlockDelta": piece}:
                at, delta = piece["contentBlockIndex"], piece["delta"]
                if "text" in delta:
                    texts[at].append(delta["text"])
                elif "toolUse" in delta:
                    inputs[at].append(delta["toolUse"]["input"])
                else:
                    blocks[at] |= delta
            case {"messageStop": fields} | {"metadata": fields}:
                response |= fields
    if "stopReason" not in response:
        raise UnavailableError(STREAM_INTERRUPTED)
    for at, parts in inputs.items():
        blocks[at]["toolUse"]["input"] = "".join(parts)
    content = []
    for at in sorted({*blocks, *texts}):
        content += [{"text": "".join(texts[at])}] if at in texts else []
        content += [blocks[at]] if at in blocks and "citation" not in blocks[at] else []
    return {**response, "output": {"message": {"content": content}}}
