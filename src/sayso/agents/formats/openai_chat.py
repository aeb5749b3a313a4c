"""Messages of OpenAI's chat API, and the items of its responses API."""

from collections.abc import Iterable

from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.formats.messages import note_rest, role_of
from sayso.agents.formats.unknown_records import note_blocks
from sayso.agents.loose_json import Row, field, objects

NAME = "openai-chat"

_ITEMS = ("function_call", "function_call_output", "reasoning")


def recognises(row: Row) -> bool:
    return role_of(row) in ("system", "developer", "user", "assistant", "tool")


def read(rows: Iterable[Row], builder: TranscriptBuilder) -> None:
    for row in rows:
        role, content = row.get("role"), row.get("content")
        if role or row.get("type") not in _ITEMS:
            has_calls = isinstance(row.get("tool_calls"), list) and role == "assistant"
            note_rest(row, builder, "function_call", *["tool_calls"] * has_calls)
        if role in ("user", "assistant"):
            note_blocks(builder, content)
        if role == "user":
            builder.prompt(content)
        elif role == "assistant":
            builder.say(content)
            for call in objects(row.get("tool_calls")):
                _call(call.get("id"), call.get("function"), builder)
            if older := row.get("function_call"):
                _call(field(older, "name"), older, builder)
        elif role in ("tool", "function"):
            builder.result(row.get("tool_call_id") or row.get("name"), content)
        elif row.get("type") == "function_call":
            _call(row.get("call_id"), row, builder)
        elif row.get("type") == "function_call_output":
            builder.result(row.get("call_id"), row.get("output"))
        else:
            builder.context(content)


def _call(id: object, function: object, builder: TranscriptBuilder) -> None:
    builder.call(id, field(function, "name"), field(function, "arguments"))
