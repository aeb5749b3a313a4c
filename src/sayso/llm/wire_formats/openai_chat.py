"""OpenAI's chat completions and the older text completions, which most other servers copy."""

import re
from collections import defaultdict
from typing import Any

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Finish, Reply
from sayso.llm.wire_formats.body import STREAM_INTERRUPTED, Body, Json, as_list, provider_error
from sayso.llm.wire_formats.interface import ClientWireFormat, WireRequest, without_nulls
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.llm.wire_formats.reply_builder import ReplyBuilder, ToolCallBuilder

_FINISHES: dict[str, Finish] = {
    "stop": "stop",
    "eos": "stop",
    "length": "length",
    "model_length": "length",
    "content_filter": "refusal",
    "tool_calls": "tool_call",
    "function_call": "tool_call",
}


class OpenAiChat(ClientWireFormat):
    name = "openai"
    paths = re.compile(r"/completions$|/publishers/mistralai/models/[^/]+:(streamR|r)awPredict$")

    def write_request(self, call: WireRequest) -> tuple[str, Json]:
        return "/chat/completions", without_nulls(
            model=call.model,
            messages=[{"role": each.role, "content": each.text} for each in call.messages],
            temperature=call.temperature,
            logprobs=call.logprobs or None,
            # llama.cpp gives none without it.
            top_logprobs=1 if call.logprobs else None,
            **{call.limit_name: call.max_tokens},
        )

    def _parse_request(self, request: Json, into: RequestBuilder) -> None:
        if "messages" not in request:
            prompts = as_list(request["prompt"])
            into.add_message("user", [each for each in prompts if isinstance(each, str)])
        for message in request.get("messages", ()):
            into.add_message(message["role"], read_content(message.get("content"), into))

    def _parse_replies(self, body: Body) -> list[Reply]:
        choices: defaultdict[int, _Choice] = defaultdict(_Choice)
        model, usage = None, Json()
        for event in body.events:
            model, usage = event.get("model") or model, event.get("usage") or usage
            for at, choice in enumerate(event.get("choices") or ()):
                choices[(choice.get("index") or 0) if body.streamed else at].add(choice)
        finished = choices and all(each.draft.finish for each in choices.values())
        if body.streamed and not (body.done or finished):
            raise UnavailableError(STREAM_INTERRUPTED)
        counts = usage.get("prompt_tokens"), usage.get("completion_tokens")
        return [choices[at].finished().reply(model, *counts) for at in sorted(choices)]


def read_content(content: Any, into: RequestBuilder) -> list[str]:
    """Return the texts of a message in either OpenAI format, and add its files to `into`."""
    if isinstance(content, str):
        return [content]
    texts = []
    for part in content or ():
        match part:
            case str(text) | {"text": str(text)}:
                texts.append(text)
            case {"type": "file", "file": file} | ({"type": "input_file"} as file):
                into.add_file(file.get("file_data"), file.get("filename") or file.get("file_id"))
    return texts


class _Choice:
    def __init__(self) -> None:
        self.draft = ReplyBuilder()
        self._calls: dict[int | None, ToolCallBuilder] = {}
        self._refused = self._has_message = False

    def add(self, choice: Json) -> None:
        reason = choice.get("finish_reason")
        if reason in ("error", "abort") or choice.get("error"):
            raise provider_error(choice.get("error") or "it gave up on the answer")
        if reason:
            self.draft.finish = _FINISHES.get(reason, "other")
        if (delta := choice.get("delta")) is not None:
            self._add_message(delta, is_complete=False)
        elif (message := choice.get("message")) is not None:
            self._add_message(message, is_complete=True)
        elif "text" in choice:
            self._add_message({"content": choice["text"]}, is_complete=True)
        logprobs = choice.get("logprobs") or {}
        self.draft.add_tokens(logprobs.get("content"))
        tokens, values = logprobs.get("tokens") or (), logprobs.get("token_logprobs") or ()
        legacy = zip(tokens, values, strict=True)
        self.draft.add_tokens({"token": token, "logprob": value} for token, value in legacy)

    def finished(self) -> ReplyBuilder:
        if not self._has_message and self.draft.finish != "refusal":
            raise UnavailableError("the reply holds no answer")
        if self._refused:
            self.draft.finish = "refusal"
        return self.draft

    def _add_message(self, message: Json, is_complete: bool) -> None:
        self._has_message = True
        content = message.get("content") or ""
        # Mistral sends a list, with the thoughts in parts of their own.
        for part in content if isinstance(content, list) else [{"text": content}]:
            self.draft.text.append(part.get("text", ""))
            self.draft.reasoned |= "thinking" in part
        self.draft.text.append((message.get("audio") or {}).get("transcript") or "")
        self.draft.text.append(message.get("refusal") or "")
        self._refused |= bool(message.get("refusal"))
        self.draft.reasoned |= bool(message.get("reasoning_content") or message.get("reasoning"))
        if legacy := message.get("function_call"):
            self._add_call({"function": legacy}, is_complete)
        for call in message.get("tool_calls") or ():
            self._add_call(call, is_complete)

    def _add_call(self, piece: Json, is_complete: bool) -> None:
        index, id_ = piece.get("index"), piece.get("id") or None
        tool = piece.get("function") or piece.get("custom") or {}
        call = self._calls.get(index)
        # Some servers give parallel calls one index, and only the id tells them apart.
        if is_complete or call is None or (id_ and call.id and id_ != call.id and tool.get("name")):
            call = self._calls[index] = self.draft.call(id_, "", None)
        call.id, call.name = call.id or id_, tool.get("name") or call.name
        call.add(tool.get("arguments", tool.get("input")))
