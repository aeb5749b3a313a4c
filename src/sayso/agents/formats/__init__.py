"""Detects a log's format from its content, and reads it. One module per format."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Protocol

from sayso.agents import unknowns
from sayso.agents.events import LogOrigin, Transcript, UnreadPart
from sayso.agents.formats import (
    anthropic_messages,
    atif,
    claude_code,
    codex,
    gemini_cli,
    ledger,
    marker_text,
    mini_swe_agent,
    openai_chat,
    openhands,
    otel_genai,
    swe_agent,
)
from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.formats.messages import checked_messages
from sayso.agents.formats.rows import Rows
from sayso.agents.loose_json import Row, objects
from sayso.core.errors import InputError


class LogFormat(Protocol):
    NAME: str

    def recognises(self, row: Row) -> bool: ...

    def read(self, rows: Iterable[Row], builder: TranscriptBuilder) -> None: ...


# The last takes any list of messages that the others do not.
_OF_MESSAGES: tuple[LogFormat, ...] = (anthropic_messages, mini_swe_agent, openai_chat)
_READERS: tuple[LogFormat, ...] = (
    *(ledger, claude_code, codex, gemini_cli, atif, swe_agent, openhands, otel_genai),
    *_OF_MESSAGES,
)
_SAMPLE = 500
"""The number of rows from which the format is detected."""


def read_log(lines: Iterator[str], name: str, key: bytes | None = None) -> Transcript:
    """Read a log in one pass. `lines` keep their line ends."""
    seen: list[str] = []
    source = Rows(_buffered(lines, seen))
    rows = _unwrapped(source)
    sample = list(islice(rows, _SAMPLE))
    reader = next((r for r in _READERS if any(r.recognises(row) for row, _ in sample)), None)
    if reader is None:
        return _as_text("".join(seen), name, source)
    seen.append(_ENOUGH)
    builder = TranscriptBuilder(reader.NAME)
    tracked = _tracking(chain(sample, rows), builder)
    if reader is ledger:
        ledger.read(tracked, builder, key)
    elif reader in _OF_MESSAGES:
        reader.read(checked_messages(tracked, builder), builder)
    else:
        reader.read(tracked, builder)
    builder.transcript.end = LogOrigin(builder.origin.line)
    _note_damage(source, builder.transcript)
    return builder.transcript


_ENOUGH = ""


def _buffered(lines: Iterator[str], seen: list[str]) -> Iterator[str]:
    """Keep the lines until a format is found, since they may turn out to be plain text."""
    for line in lines:
        if not seen or seen[-1] != _ENOUGH:
            seen.append(line)
        yield line


def _unwrapped(values: Iterable[tuple[object, LogOrigin]]) -> Iterator[tuple[Row, LogOrigin]]:
    """Yield the rows. Messages may come as a list, or in a request with a system prompt."""
    for value, origin in values:
        if not isinstance(value, dict):
            rows = objects(value)
        elif any("role" in row for row in objects(value.get("messages"))):
            system = [{"role": "system", "content": value["system"]}] if "system" in value else []
            rows = [*system, *objects(value["messages"])]
        else:
            rows = [value]
        yield from ((row, origin) for row in rows)


def _tracking(rows: Iterable[tuple[Row, LogOrigin]], builder: TranscriptBuilder) -> Iterator[Row]:
    for row, builder.origin in rows:
        yield row


def _as_text(text: str, name: str, source: Rows) -> Transcript:
    if marker_text.recognises(text):
        builder = TranscriptBuilder(marker_text.NAME)
        marker_text.read(text, builder)
        return builder.transcript
    if not text.strip():
        raise InputError(f"nothing to check: {name} is empty")
    if source.damaged:
        problem = f"is cut short or is not valid JSON, from line {source.damaged[0]}"
        raise InputError(f"{name} {problem}: {source.cause}")
    raise InputError(f"{name} is not an agent's log in a format that sayso reads")


def _note_damage(source: Rows, transcript: Transcript) -> None:
    """Record invalid lines. Only a cut-off last line means that no step was lost."""
    lost = [line for line in source.damaged if line != source.torn_line]
    transcript.partial |= bool(lost)
    not_json = unknowns.UNREAD_RECORD.because("it is not JSON, and may hold a step")
    for lines, why in ((lost, unknowns.DAMAGED_LOG), (source.skipped, not_json)):
        if lines:
            more = f" and {len(lines) - 1:,} more" if lines[1:] else ""
            what = f"line {lines[0]}{more} of the log"
            transcript.unread.append(UnreadPart(what, why, LogOrigin(lines[0])))
    if source.torn_line in source.damaged:
        last = LogOrigin(source.torn_line)
        transcript.unread.append(UnreadPart("the last line of the log", unknowns.TORN_LOG, last))
