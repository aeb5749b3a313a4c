"""Google's generateContent format, of the Gemini API and Vertex AI."""

import json
import re
from collections import defaultdict
from typing import Any
from urllib.parse import quote

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Finish, Reply
from sayso.llm.wire_formats.body import STREAM_INTERRUPTED, Body, Json, as_list, provider_error
from sayso.llm.wire_formats.interface import (
    ClientWireFormat,
    WireRequest,
    system_text,
    without_nulls,
)
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.llm.wire_formats.reply_builder import ReplyBuilder

_FINISHES: dict[str, Finish] = {"STOP": "stop", "MAX_TOKENS": "length"}
_REFUSALS = re.compile("SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII")
_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    422: "FAILED_PRECONDITION",
    429: "RESOURCE_EXHAUSTED",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}


class Gemini(ClientWireFormat):
    name = "gemini"
    paths = re.compile(r":(streamG|g)enerateContent$")

    def headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    def write_request(self, call: WireRequest) -> tuple[str, Json]:
        system = system_text(call)
        contents = [
            {"role": "user" if each.role == "user" else "model", "parts": [{"text": each.text}]}
            for each in call.messages
            if each.role != "system"
        ]
        model = quote(call.model.removeprefix("models/"), safe="")
        return f"/v1beta/models/{model}:generateContent", without_nulls(
            contents=contents,
            systemInstruction=system and {"parts": [{"text": system}]},
            generationConfig=without_nulls(
                maxOutputTokens=call.max_tokens,
                temperature=call.temperature,
                responseLogprobs=call.logprobs or None,
            ),
        )

    def _parse_request(self, request: Json, into: RequestBuilder) -> None:
        if system := request.get("systemInstruction") or request.get("system_instruction"):
            into.add_message("system", _read_parts(system, into))
        into.is_continued = bool(request.get("cachedContent") or request.get("cached_content"))
        for content in as_list(request["contents"]):
            if (role := content.get("role") or "user") != "model":
                into.add_message(role, _read_parts(content, into))

    def _parse_replies(self, body: Body) -> list[Reply]:
        candidates: defaultdict[int, _Candidate] = defaultdict(_Candidate)
        model, usage, is_blocked = None, Json(), False
        for event in body.events:
            model, usage = event.get("modelVersion") or model, event.get("usageMetadata") or usage
            is_blocked |= bool((event.get("promptFeedback") or {}).get("blockReason"))
            for at, candidate in enumerate(event.get("candidates") or ()):
                candidates[candidate.get("index", at)].add(candidate)
        drafts = [candidates[at].finished() for at in sorted(candidates)]
        if is_blocked and not drafts:
            drafts = [ReplyBuilder(finish="refusal")]
        if body.streamed and not (drafts and all(each.finish for each in drafts)):
            raise UnavailableError(STREAM_INTERRUPTED)
        drafts = [each for each in drafts if each.finish or each.text or each.calls]
        thoughts = usage.get("thoughtsTokenCount") or 0
        tokens_out = (usage.get("candidatesTokenCount") or 0) + thoughts
        for draft in drafts:
            draft.reasoned |= thoughts > 0
        counts = usage.get("promptTokenCount"), tokens_out or None
        return [draft.reply(model, *counts) for draft in drafts]

    def _error(self, status: int, code: str, message: str) -> Json:
        name = _STATUSES.get(status, "INTERNAL" if status >= 500 else "INVALID_ARGUMENT")
        info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": code}
        return {"error": {"code": status, "message": message, "status": name, "details": [info]}}


def _read_parts(content: Json, into: RequestBuilder) -> list[str]:
    texts = []
    for part in as_list(content.get("parts") or []):
        match part:
            case {"text": str(text)}:
                texts.append(text)
            case {"inlineData": file} | {"inline_data": file}:
                _add_file(file, into)
            case {"fileData": file} | {"file_data": file}:
                _add_file(file, into)
            case {"functionResponse": result} | {"function_response": result}:
                into.add_message("tool", strings_in(result.get("response")))
    return texts


def _add_file(file: Json, into: RequestBuilder) -> None:
    title = file.get("displayName") or file.get("display_name")
    into.add_file(file.get("data"), title, file.get("mimeType") or file.get("mime_type"))


def strings_in(value: Any) -> list[str]:
    match value:
        case str():
            return [value]
        case dict():
            return strings_in(list(value.values()))
        case list():
            return [text for each in value for text in strings_in(each)]
    return []


class _Candidate:
    def __init__(self) -> None:
        self._draft = ReplyBuilder()
        self._arguments: list[Json] = []
        self._is_interrupted = False

    def add(self, candidate: Json) -> None:
        reason = candidate.get("finishReason") or ""
        if reason.startswith("MALFORMED"):
            raise provider_error(candidate.get("finishMessage") or reason)
        if reason and not reason.endswith("UNSPECIFIED"):
            is_refusal = _REFUSALS.search(reason)
            self._draft.finish = "refusal" if is_refusal else _FINISHES.get(reason, "other")
        for part in (candidate.get("content") or {}).get("parts") or ():
            self._add_part(part)
        chosen = (candidate.get("logprobsResult") or {}).get("chosenCandidates") or ()
        # A value of 0 is left out on the wire.
        tokens = ({"logProbability": 0.0, **each} for each in chosen)
        self._draft.add_tokens(tokens, "logProbability")

    def finished(self) -> ReplyBuilder:
        for call, arguments in zip(self._draft.calls, self._arguments, strict=True):
            call.add(json.dumps(arguments, ensure_ascii=False))
        return self._draft

    def _add_part(self, part: Json) -> None:
        match part:
            case {"thought": True}:
                self._draft.reasoned = True
            case {"text": text} if text:
                if self._is_interrupted:
                    self._draft.new_paragraph()
                self._draft.text.append(text)
                self._is_interrupted = False
            case {"executableCode": code}:
                language = (code.get("language") or "python").lower()
                self._open(None, "code_execution", {"language": language, "code": code["code"]})
            case {"functionCall": call}:
                if call.get("name"):
                    self._open(call.get("id"), call["name"], call.get("args") or {})
                for piece in call.get("partialArgs") or ():
                    self._add_argument(piece)

    def _open(self, id_: str | None, name: str, arguments: Json) -> None:
        self._draft.call(id_, name, None)
        self._arguments.append(arguments)
        self._is_interrupted = True

    def _add_argument(self, piece: Json) -> None:
        """Add a piece of an argument that Vertex streams. A nested one is named by its path."""
        arguments, name = self._arguments[-1], piece["jsonPath"].removeprefix("$.")
        if "stringValue" in piece:
            arguments[name] = arguments.get(name, "") + piece["stringValue"]
        else:
            arguments.setdefault(name, piece.get("numberValue", piece.get("boolValue")))
