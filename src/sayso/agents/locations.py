"""Locates a report's sentences, and unread parts, in the log file."""

import json
from collections.abc import Callable

from sayso.agents.claims import AgentClaim
from sayso.agents.events import UnreadPart
from sayso.core.report import Location

_OPENING = 200
"""The number of characters by which a message is searched for."""


class ClaimLocator:
    """Locates sentences. The log may be one large document, so each message is found once."""

    def __init__(self, file: str | None) -> None:
        self._file = file
        self._starts: dict[tuple[int, Callable[[str], str]], int] = {}
        self._counted: dict[int, tuple[int, int]] = {}
        """For each message, an offset in its origin and the line there."""

    def locate(self, claim: AgentClaim) -> Location:
        """The claim's location, or only its row if the log escapes text in an unknown way."""
        message, text = claim.message, claim.message.origin.text
        for spell in (_as_json, _as_ascii_json, str):
            if (key := (message.step, spell)) not in self._starts:
                # The last copy, because a prompt or a tool's output can quote the same words.
                self._starts[key] = text.rfind(spell(message.text[:_OPENING]))
            begins, skipped = self._starts[key], len(spell(message.text[: claim.start]))
            start = text.find(spell(claim.text), begins + skipped if begins >= 0 else 0)
            if start >= 0:
                return self._place(start, start + len(spell(claim.text)), claim)
        return self._place(0, 0, claim)

    def _place(self, start: int, end: int, claim: AgentClaim) -> Location:
        message, text = claim.message, claim.message.origin.text
        at, line = self._counted.get(message.step, (0, message.origin.line))
        line += text.count("\n", at, start) - text.count("\n", start, at)
        self._counted[message.step] = start, line
        return Location(
            file=self._file,
            line=line,
            column=start - text.rfind("\n", 0, start),
            end_line=line + text.count("\n", start, end),
            end_column=end - text.rfind("\n", 0, end),
            snippet=claim.text,
            step=message.step,
        )


def locate_unread(unread: UnreadPart, file: str | None) -> Location:
    """The part's location. The snippet is only its mark: the rest may be long or secret."""
    text = unread.origin.text
    start = text.find(f'"{unread.mark}"') + 1 if unread.mark else 0
    line = unread.origin.line + text.count("\n", 0, start)
    at, mark = start - text.rfind("\n", 0, start), unread.mark if start else ""
    end = at + len(mark)
    return Location(file=file, line=line, column=at, end_line=line, end_column=end, snippet=mark)


def _as_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _as_ascii_json(text: str) -> str:
    return json.dumps(text)[1:-1]
