"""What logs that are lists of messages share: roles and fields, which can be mistyped."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from sayso.agents import unknowns
from sayso.agents.formats.builder import Recorder, Row, text_of
from sayso.agents.formats.unknown_records import note_fields, note_record
from sayso.core.spelling import slip_of

_ROLES = ("system", "developer", "user", "assistant", "tool", "function", "exit")
_FIELDS = ("role", "content", "tool_calls")
_BOOKKEEPING = (
    *("role", "content", "type", "annotations", "usage", "extra", "provider_specific_fields"),
    *("reasoning", "reasoning_content", "reasoning_details", "thinking_blocks"),
)


def role_of(row: Row) -> str | None:
    role = row.get("role")
    return role.strip().lower() if isinstance(role, str) else None


def watched(rows: Iterable[Row], recorder: Recorder) -> Iterator[Row]:
    """The same rows. What a reader would pass over in them is noted as unread."""
    for number, row in enumerate(rows, 1):
        if "role" in row:
            row["role"] = role_of(row)
        role = row.get("role")
        if slip := _slip_in(row):
            recorder.unread(f"message {number} of the log", why=unknowns.DAMAGED_LOG.because(slip))
        elif role and role not in _ROLES:
            recorder.unread(f"messages with the role `{_shown(role)}`", role)
        yield row


def _slip_in(row: Row) -> str | None:
    for name in row:
        if (meant := _slip(name, _FIELDS)) and meant not in row:
            return f"it has a field `{_shown(name)}`; did you mean `{meant}`?"
    role = row.get("role")
    if role and role not in _ROLES and (meant := _slip(role, _ROLES)):
        return f"its role is `{_shown(role)}`; did you mean `{meant}`?"
    return None


def note_rest(row: Row, recorder: Recorder, *read: str) -> None:
    """A row that is no message, or the fields of a message besides its content and `read`."""
    if not row.get("role"):
        note_record(recorder, row, row.get("type"))
    elif row["role"] in ("user", "assistant", "tool", "function"):
        note_fields(recorder, row, (*_BOOKKEEPING, *read))


def _shown(name: str) -> str:
    return text_of(name[:40])


_slip = lru_cache(maxsize=256)(slip_of)
