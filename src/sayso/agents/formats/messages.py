"""Validates the roles and fields of logs that are lists of messages."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from sayso.agents import unknowns
from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.formats.unknown_records import note_fields, note_record
from sayso.agents.loose_json import Row, text_of
from sayso.core.spelling import typo_of

_ROLES = ("system", "developer", "user", "assistant", "tool", "function", "exit")
_FIELDS = ("role", "content", "tool_calls")
_BOOKKEEPING = (
    *("role", "content", "type", "annotations", "usage", "extra", "provider_specific_fields"),
    *("reasoning", "reasoning_content", "reasoning_details", "thinking_blocks"),
)


def role_of(row: Row) -> str | None:
    role = row.get("role")
    return role.strip().lower() if isinstance(role, str) else None


def checked_messages(rows: Iterable[Row], builder: TranscriptBuilder) -> Iterator[Row]:
    """Yield the rows, and report misspelt fields and unknown roles."""
    for number, row in enumerate(rows, 1):
        if "role" in row:
            row["role"] = role_of(row)
        role = row.get("role")
        if typo := _typo_in(row):
            builder.unread(f"message {number} of the log", why=unknowns.DAMAGED_LOG.because(typo))
        elif role and role not in _ROLES:
            builder.unread(f"messages with the role `{_shown(role)}`", role)
        yield row


def _typo_in(row: Row) -> str | None:
    for name in row:
        if (meant := _slip(name, _FIELDS)) and meant not in row:
            return f"it has a field `{_shown(name)}`; did you mean `{meant}`?"
    role = row.get("role")
    if role and role not in _ROLES and (meant := _slip(role, _ROLES)):
        return f"its role is `{_shown(role)}`; did you mean `{meant}`?"
    return None


def note_rest(row: Row, builder: TranscriptBuilder, *read: str) -> None:
    """Report a row that is no message, or a message's fields other than content and `read`."""
    if not row.get("role"):
        note_record(builder, row, row.get("type"))
    elif row["role"] in ("user", "assistant", "tool", "function"):
        note_fields(builder, row, (*_BOOKKEEPING, *read))


def _shown(name: str) -> str:
    return text_of(name[:40])


_slip = lru_cache(maxsize=256)(typo_of)
