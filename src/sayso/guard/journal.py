"""One task's part of the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager

from sayso.agents import hash_chain
from sayso.agents.events import LogOrigin, Transcript
from sayso.agents.formats import ledger as ledger_format
from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.markers import EvidenceMarker, Kind, on_one_line
from sayso.guard.context import GuardContext
from sayso.guard.ledger import Entry

_KEPT = 200_000
"""Characters of one text that an entry keeps. The hash is of all of it."""


class Journal:
    def __init__(self, context: GuardContext, task: int) -> None:
        self._context = context
        self._task = task
        self._entries: list[Entry] = []

    def note(self, kind: str, /, **data: object) -> None:
        self._entries.append(self._context.ledger.append(self._task, kind, data))

    def digest(self, content: str | bytes) -> str:
        return hash_chain.digest(content, self._context.ledger.algorithm)

    @contextmanager
    def attempting(self, kind: Kind, **data: object) -> Iterator[None]:
        """Record an action's intent, then any error, so that a crash cannot hide the action."""
        if kind != "read":
            self.note("intent", of=kind, **data)
        try:
            yield
        except Exception as error:
            self.note(kind, **data, error=f"{type(error).__name__}: {error}")
            raise

    def step(self, marker: EvidenceMarker, **data: object) -> str:
        """Record a step, and return its evidence marker."""
        marked = {name: on_one_line(value) for name, value in marker.fields.items()}
        marked |= {"Lines": marker.lines} if marker.lines else {}
        kept = {name: _shortened(v) if isinstance(v, str) else v for name, v in data.items()}
        self.note(marker.kind, **kept, digest=marker.digest, marked=marked)
        return marker.written(self._context.spelling)

    def transcript(self) -> Transcript:
        """The task so far, as the audit reads it."""
        return transcript_of(self._entries)

    def forget(self) -> None:
        self._entries = []


def transcript_of(entries: list[Entry]) -> Transcript:
    builder = TranscriptBuilder(ledger_format.NAME)
    ledger_format.replay([(LogOrigin(), entry) for entry in entries], builder)
    return builder.transcript


def _shortened(text: str) -> str:
    if len(text) <= _KEPT:
        return text
    return f"{text[: _KEPT // 2]}\n[truncated]\n{text[-_KEPT // 2 :]}"
