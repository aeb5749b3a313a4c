"""OpenAI's Responses format."""

import re
from collections import defaultdict

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Finish, Reply
from sayso.llm.wire_formats.body import STREAM_INTERRUPTED, Body, Json, provider_error
from sayso.llm.wire_formats.interface import ClientWireFormat, WireRequest, without_nulls
from sayso.llm.wire_formats.openai_chat import read_content
from sayso.llm.wire_formats.parsed_request import RequestBuilder
from sayso.llm.wire_formats.reply_builder import ReplyBuilder

_ENDS = {"response.completed", "response.incomplete", "response.failed", "response.cancelled"}
_CUT_SHORT: dict[str, Finish] = {"max_output_tokens": "length", "content_filter": "refusal"}
_LANGUAGES = {"code_interpreter_call": "python", "program": "javascript"}


class OpenAiResponses(ClientWireFormat):
    name = "openai-responses"
    paths = re.compile(r"/responses$")

    def write_request(self, call: WireRequest) -> tuple[str, Json]:
        return "/responses", without_nulls(
            model=call.model,
            input=[{"role": each.role, "content": each.text} for each in call.messages],
            max_output_tokens=max(16, call.max_tokens),  # It refuses fewer.
            temperature=call.temperature,
            include=["message.output_text.logprobs"] if call.logprobs else None,
            store=False,
        )

    def _parse_request(self, request: Json, into: RequestBuilder) -> None:
        into.add_message("system", read_content(request.get("instructions"), into))
        into.is_continued = bool(request.get("previous_response_id") or request.get("conversation"))
        items = request.get("input") or []
        for item in [{"role": "user", "content": items}] if isinstance(items, str) else items:
            if "role" in item:
                into.add_message(item["role"], read_content(item.get("content"), into))
            elif isinstance(item.get("output"), str | list):
                into.add_message("tool", read_content(item["output"], into))

    def _parse_replies(self, body: Body) -> list[Reply]:
        response = _streamed(body.events) if body.streamed else body.events[0]
        status = response.get("status") or "completed"
        if status == "failed":
            raise provider_error(response.get("error") or "the response failed")
        if status in ("queued", "in_progress", "cancelled"):
            raise UnavailableError(f"the response is {status.replace('_', ' ')}, with no answer")
        reason = (response.get("incomplete_details") or {}).get("reason") or ""
        finish: Finish = "stop" if status == "completed" else _CUT_SHORT.get(reason, "other")
        draft = ReplyBuilder(finish=finish)
        for item in response["output"]:
            _add_item(item, draft)
        if not response["output"] and status == "completed":
            return []
        usage = response.get("usage") or {}
        counts = usage.get("input_tokens"), usage.get("output_tokens")
        return [draft.reply(response.get("model"), *counts)]


def _streamed(events: list[Json]) -> Json:
    """Return the response from the last event, rebuilding its output if the server omits it."""
    items: dict[int, Json] = {}
    deltas: defaultdict[int, list[str]] = defaultdict(list)
    for event in events:
        kind = event.get("type")
        if kind == "response.output_item.done":
            items[event.get("output_index", len(items))] = event["item"]
        elif kind == "response.output_text.delta":
            deltas[event.get("output_index", 0)].append(event["delta"])
        elif kind in _ENDS:
            for at, pieces in deltas.items():
                items.setdefault(at, {"type": "message", "content": [{"text": "".join(pieces)}]})
            output = event["response"].get("output") or [items[at] for at in sorted(items)]
            return {"status": kind.partition(".")[2], **event["response"], "output": output}
    raise UnavailableError(STREAM_INTERRUPTED)


def _add_item(item: Json, draft: ReplyBuilder) -> None:
    id_ = item.get("call_id") or item.get("id")
    match item:
        case {"type": "message"}:
            draft.new_paragraph()
            for part in item["content"]:
                draft.text.append(part.get("text") or part.get("refusal") or "")
                draft.add_tokens(part.get("logprobs"))
                draft.finish = "refusal" if part.get("refusal") else draft.finish
        case {"type": "reasoning"}:
            draft.reasoned = True
        case {"type": "function_call" | "mcp_call" | "mcp_approval_request"}:
            draft.call(id_, item["name"], item.get("arguments"))
        case {"type": "custom_tool_call"}:
            draft.call(id_, item["name"], item.get("input"))
        case {"type": "apply_patch_call"}:
            draft.call(id_, "apply_patch", item["operation"])
        case {"type": "shell_call" | "local_shell_call" as kind}:
            draft.call(id_, kind.removesuffix("_call"), item["action"])
        case {"type": kind, "code": str(code)} if kind in _LANGUAGES:
            arguments = {"language": _LANGUAGES[kind], "code": code}
            draft.call(id_, kind.removesuffix("_call"), arguments)
