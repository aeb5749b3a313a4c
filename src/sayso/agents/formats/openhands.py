"""OpenHands: a list of events, or an evaluation row that holds one as its history."""

from collections.abc import Iterable

from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.formats.unknown_records import note_record
from sayso.agents.loose_json import Row, field, objects

NAME = "openhands"

_NO_TOOL = ("change_agent_state", "null", "recall", "think", "condensation")


def recognises(row: Row) -> bool:
    is_event = "source" in row and ("action" in row or "observation" in row)
    return is_event or ("instruction" in row and isinstance(row.get("history"), list))


def read(rows: Iterable[Row], builder: TranscriptBuilder) -> None:
    for row in rows:
        for event in objects(row.get("history")) or [row]:
            if "action" in event:
                _action(event, builder)
            elif "observation" not in event:
                note_record(builder, event, event.get("kind"))
            elif _answers_no_call(event):
                builder.context(event.get("content"))
            elif event["observation"] not in (None, "null", "agent_state_changed"):
                code = field(event, "extras", "metadata", "exit_code")
                code = field(event, "extras", "exit_code") if code is None else code
                builder.result(
                    event.get("cause"),
                    event.get("content"),
                    error=event["observation"] == "error",
                    exit_code=None if code == -1 else code,  # -1 is a command still running.
                )


def _answers_no_call(event: Row) -> bool:
    """Whether it is not a call's result. An error without a cause rejects a malformed call."""
    is_rejection = event["observation"] == "error" and event.get("cause") is None
    return is_rejection or event["observation"] in ("recall", "think", "condense")


def _action(event: Row, builder: TranscriptBuilder) -> None:
    action, arguments = event["action"], event.get("args")
    if action == "message":
        record = builder.prompt if event.get("source") == "user" else builder.say
        record(field(arguments, "content") or event.get("message"))
    elif action == "finish":
        builder.say(field(arguments, "final_thought") or field(arguments, "thought"))
    elif action == "system":
        builder.context(field(arguments, "content"))
    elif action not in _NO_TOOL:
        builder.call(event.get("id"), action, arguments)
