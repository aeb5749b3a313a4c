"""The ledger that `sayso.guard` keeps."""

from collections.abc import Iterable

from sayso.agents import hash_chain, unknowns
from sayso.agents.events import LogOrigin
from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.loose_json import Row, field, text_of
from sayso.core.errors import InputError

NAME = "ledger"

_TOOLS = {"read": "read", "write": "write", "command": "bash"}


def recognises(row: Row) -> bool:
    return "sayso_ledger" in row


def read(rows: Iterable[Row], builder: TranscriptBuilder, key: bytes | None = None) -> None:
    entries = [(builder.origin, row) for row in rows]
    first, transcript = entries[0][1], builder.transcript
    if isinstance(version := first.get("sayso_ledger"), int) and version > hash_chain.VERSION:
        raise InputError(f"the ledger has format {version}, which needs a newer sayso")
    transcript.breaks = hash_chain.breaks_in([(origin.line, row) for origin, row in entries], key)
    if all(row.get("keyed") for _, row in entries) and not key:
        transcript.unchecked.append(unknowns.KEYED_LEDGER.entry("the ledger's hashes"))
    if entries[-1][1].get("kind") != "end":
        transcript.unchecked.append(unknowns.OPEN_LEDGER.entry("the end of the ledger"))
    replay(entries, builder)


def replay(entries: Iterable[tuple[LogOrigin, Row]], builder: TranscriptBuilder) -> None:
    """Record the entries task by task, in the order in which the tasks ended."""
    tasks: dict[int, list[tuple[LogOrigin, Row]]] = {}
    for origin, entry in entries:
        if isinstance(number := entry.get("task"), int):
            tasks[number] = tasks.pop(number, [])
            tasks[number].append((origin, entry))
    for number, own in tasks.items():
        for builder.origin, entry in own:
            _event(entry, builder)
        produced = (field(entry, "data", name) for _, entry in own for name in _PRODUCED)
        builder.transcript.tasks[number] = text_of(list(produced))


_PRODUCED = ("path", "command", "output", "report")


def _event(entry: Row, builder: TranscriptBuilder) -> None:
    kind, data = str(entry.get("kind")), entry.get("data")
    if kind == "objective":
        builder.prompt(field(data, "objective"))
    elif kind == "change":
        builder.context(field(data, "after"))
    elif kind == "report":
        builder.say(field(data, "report"))
    elif kind in (*_TOOLS, "mcp") and isinstance(data, dict):
        arguments = {name: data[name] for name in ("path", "command", "content") if name in data}
        tool = _TOOLS.get(kind) or f"mcp__{data.get('tool')}"
        call = builder.call("last", tool, arguments or data.get("input"))
        output = data.get("error") or data.get("output")
        builder.result("last", output, error="error" in data, exit_code=data.get("exit_code"))
        call.digest = text_of(data.get("digest")) or None
        if isinstance(marked := data.get("marked"), dict):
            call.marked = {name: text_of(value) for name, value in marked.items()}
