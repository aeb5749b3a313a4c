"""Codex rollouts: rows of a timestamp, a type and a payload."""

import re
from collections.abc import Iterable

from sayso.agents.events import UserMessage
from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.formats.unknown_records import note_blocks, note_fields, note_record
from sayso.agents.loose_json import Row, decoded, field, text_of

NAME = "codex"

_KINDS = ("session_meta", "response_item", "event_msg", "turn_context")
_BOOKKEEPING = ("reasoning", "ghost_snapshot", "compaction", "compaction_summary")
_INJECTED = re.compile(r"\s*(?:<[a-z_ ]+>|# AGENTS\.md)")


def recognises(row: Row) -> bool:
    return row.get("type") in _KINDS and isinstance(row.get("payload"), dict)


def read(rows: Iterable[Row], builder: TranscriptBuilder) -> None:
    for row in rows:
        payload = row.get("payload")
        # An event only repeats or describes an item, whatever its type.
        if row.get("type") not in (*_KINDS, "compacted") or not isinstance(payload, dict):
            note_record(builder, row, row.get("type"))
        if not isinstance(payload, dict):
            continue
        if row.get("type") == "response_item":
            _item(payload, builder)
        elif row.get("type") == "compacted":
            builder.context(payload.get("message"), replaces_history=True)
        elif payload.get("type") == "user_message":
            _prompt(text_of(payload.get("message")), builder)
        elif payload.get("type") == "task_complete":
            builder.say(payload.get("last_agent_message"))


def _item(item: Row, builder: TranscriptBuilder) -> None:
    kind = str(item.get("type"))
    if kind == "message":
        text = text_of(item.get("content"))
        note_blocks(builder, item.get("content"))
        note_fields(builder, item, ("type", "role", "content"))
        if item.get("role") not in ("assistant", "user", "developer", "system"):
            builder.unread(f"messages with the role `{item.get('role')}`", item.get("role"))
        if item.get("role") == "assistant":
            builder.say(text)
        elif item.get("role") == "user" and not _INJECTED.match(text):
            _prompt(text, builder)
        else:
            builder.context(text)
    elif kind.endswith("_call"):
        arguments = item.get("arguments") or item.get("input") or item.get("action")
        builder.call(item.get("call_id"), item.get("name") or kind, arguments)
    elif kind.endswith("_call_output"):
        wrapped = decoded(item.get("output"))
        exit_code = field(wrapped, "metadata", "exit_code")
        output = item.get("output") if exit_code is None else field(wrapped, "output")
        builder.result(item.get("call_id"), output, exit_code=exit_code)
    elif kind not in (*_BOOKKEEPING, "tool_search_output"):
        note_record(builder, item, item.get("type"))


def _prompt(text: str, builder: TranscriptBuilder) -> None:
    """Record a prompt once. It comes as an item and as an event, and either can be missing."""
    events = builder.transcript.events
    if not (events and isinstance(events[-1], UserMessage) and events[-1].text == text.strip()):
        builder.prompt(text)
