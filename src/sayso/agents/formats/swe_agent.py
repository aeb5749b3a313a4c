"""SWE-agent's .traj files. The thought that goes with `submit` stands for the report."""

import shlex
from collections.abc import Iterable

from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.formats.unknown_records import note_fields
from sayso.agents.loose_json import Row, decoded, field, objects, text_of

NAME = "swe-agent"

_FIELDS = ("action", "observation", "response", "state", "messages", "query", "extra_info")


def recognises(row: Row) -> bool:
    return isinstance(row.get("trajectory"), list)


def read(rows: Iterable[Row], builder: TranscriptBuilder) -> None:
    for row in rows:
        # The history can hold a whole demonstration, so only the trajectory counts as done.
        asked = [m for m in objects(row.get("history")) if m.get("role") == "user"]
        builder.prompt(next((m.get("content") for m in asked if not m.get("is_demo")), None))
        open_file = ""
        for step in objects(row.get("trajectory")):
            note_fields(builder, step, _FIELDS)
            if "action" not in step:
                builder.unread("steps without an action")
            action = text_of(step.get("action")).strip()
            builder.say(step.get("thought"))
            if action and action != "submit":
                open_file = field(decoded(step.get("state")), "open_file") or open_file
                tool, arguments = _call(action, open_file)
                open_file = arguments.get("path", open_file)
                builder.call("last", tool, arguments)
                builder.result("last", step.get("observation"))


def _call(action: str, open_file: str) -> tuple[str, Row]:
    """Turn an action into a tool and arguments. Editor commands look like shell commands."""
    head, _, body = action.partition("\n")
    try:
        name, *words = shlex.split(head)
    except ValueError:
        name, *words = head.split()
    if name in ("open", "create") and words:
        return ("read" if name == "open" else "write"), {"path": words[0]}
    if name in ("edit", "insert"):
        return "edit", {"path": open_file, "content": body or head}
    if name == "str_replace_editor" and len(words) > 1:
        return name, {"command": words[0], "path": words[1], "content": action}
    if name in ("goto", "scroll_up", "scroll_down", "find_file", "search_dir", "search_file"):
        return "search", {"input": action}
    return "bash", {"command": action}
