"""Gemini CLI's chats, in which a message holds its calls and their results."""

from collections.abc import Iterable

from sayso.agents.formats.builder import Recorder, Row, field, objects
from sayso.agents.formats.unknown_records import note_blocks, note_fields, note_record

NAME = "gemini-cli"


def recognises(row: Row) -> bool:
    return "projectHash" in row or row.get("type") == "gemini"


def read(rows: Iterable[Row], recorder: Recorder) -> None:
    for row in rows:
        for message in objects(row.get("messages")) or [row]:
            if message.get("type") == "user":
                recorder.prompt(message.get("content"))
            elif message.get("type") == "gemini":
                note_fields(recorder, message, ("content", "toolCalls", "thoughts", "tokens"))
                note_blocks(recorder, message.get("content"))
                # The words come first: they were written before the calls ran.
                recorder.say(message.get("content"))
                for call in objects(message.get("toolCalls")):
                    _call(call, recorder)
            elif message.get("type") not in ("info", "warning", "error"):
                note_record(recorder, message, message.get("type"))


def _call(call: Row, recorder: Recorder) -> None:
    recorder.call(call.get("id"), call.get("name"), call.get("args"))
    responses = [
        field(part, "functionResponse", "response") for part in objects(call.get("result"))
    ]
    output = [field(response, "output") or field(response, "error") for response in responses]
    recorder.result(call.get("id"), output, error=call.get("status") in ("error", "cancelled"))
