"""Plain text in which evidence markers stand for the steps."""

import re

from sayso.agents import unknowns
from sayso.agents.events import LogOrigin
from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.markers import markers_in

NAME = "marker-text"

_TASK = re.compile(r"^[#* \t]*\[?(?:Task|Zadanie) #(\d{1,6})\]?[*]*(?::|[ \t]*\r?$)", re.MULTILINE)
_TOOLS = {"write": ("write", "path"), "read": ("read", "path"), "command": ("bash", "command")}


def recognises(text: str) -> bool:
    return any(markers_in(text))


def read(text: str, builder: TranscriptBuilder) -> None:
    builder.origin = LogOrigin(1, text)
    prose, at = [], 0
    for marker in markers_in(text):
        prose.append(text[at : marker.start])
        at = marker.end
        tool, name = _TOOLS.get(marker.kind, (f"mcp__{marker.subject}", "tool"))
        call = builder.call("last", tool, {name: marker.subject})
        fields = [f"{name}: {value}" for name, value in marker.fields.items()]
        builder.result("last", [marker.lines, *fields], exit_code=marker.exit_code)
        call.digest = marker.digest
    # Claims stand on both sides of their markers, so all the prose is the report.
    for piece in [*prose, text[at:]]:
        builder.say(piece)
    heads = list(_TASK.finditer(text))
    for head, following in zip(heads, [*heads[1:], None], strict=False):
        end = following.start() if following else text.find("\n\n", max(at, head.end()))
        builder.transcript.tasks[int(head[1])] = text[head.end() : end if end > 0 else None]
    builder.transcript.unchecked.append(unknowns.OWN_WORD.entry("the markers"))
