"""mini-swe-agent: a command is a fenced block, and its result is the next user message."""

import re
from collections.abc import Iterable

from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.formats.messages import note_rest, role_of
from sayso.agents.formats.unknown_records import note_blocks
from sayso.agents.loose_json import Row, text_of

NAME = "mini-swe-agent"

_COMMAND = re.compile(r"```(?:mswea_bash_command|bash)[ \t]*\r?\n(.*?)\n```", re.DOTALL)
_SUBMIT = re.compile(r"COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT")


def recognises(row: Row) -> bool:
    return role_of(row) == "user" and text_of(row.get("content")).startswith("<returncode>")


def read(rows: Iterable[Row], builder: TranscriptBuilder) -> None:
    waiting = submitted = False
    for row in rows:
        role, text = row.get("role"), text_of(row.get("content"))
        note_rest(row, builder)
        note_blocks(builder, row.get("content"))
        if role == "assistant":
            commands = _COMMAND.findall(text)
            builder.say(_COMMAND.sub("", text))
            submitted = len(commands) == 1 and bool(_SUBMIT.search(commands[0]))
            # The agent refuses to run a reply with several commands.
            if waiting := len(commands) == 1 and not submitted:
                builder.call("last", "bash", {"command": commands[0]})
        elif waiting:
            builder.result("last", text)
            waiting = False
        elif role == "user" and not submitted:
            if recognises(row):
                builder.unread("results whose calls were not found")
            builder.prompt(text)
        else:
            builder.context(text)
