"""Checks that were promised and are not done yet.

A server holds its own for a few seconds at a time. When it dies the hold runs out, and any
server on the same database takes them over.
"""

import time
from collections.abc import Collection, Sequence

import msgspec
from sqlalchemy import ColumnElement, Connection, Update, insert, select, update

from sayso.history.database import History, lock_rows, retrying, upsert
from sayso.history.entry import Entry, decode_entry
from sayso.history.privacy import as_stored
from sayso.history.recording import interaction_row
from sayso.history.schema import interactions, queue

HOLD_SECONDS = 8
_MAX_ATTEMPTS = 5


@retrying
def enqueue(history: History, entries: Sequence[Entry], owner: str) -> None:
    """One that is stored already is left as it is."""
    if not entries:
        return
    stored = [as_stored(each, history.settings) for each in sorted(entries, key=lambda e: e.id)]
    held = {"owner": owner, "held_until": time.time() + HOLD_SECONDS, "attempts": 1}
    with history.writing() as connection:
        placeholder = upsert(connection, interactions).on_conflict_do_nothing()
        for entry in stored:
            if connection.scalar(placeholder.returning(interactions.c.id), interaction_row(entry)):
                row = {"interaction_id": entry.id, "entry": msgspec.json.encode(entry).decode()}
                connection.execute(insert(queue), row | held)


@retrying
def keep_holding(history: History, owner: str, ids: Collection[str]) -> None:
    """Only what is really in hand, so that one which was dropped is taken up again."""
    with history.writing() as connection:
        own = _updating(connection, queue.c.owner == owner, queue.c.interaction_id.in_(ids))
        connection.execute(own.values(held_until=time.time() + HOLD_SECONDS))


@retrying
def release(history: History, owner: str) -> None:
    """On an orderly stop. The next server need not wait, and the checks are not to blame."""
    with history.writing() as connection:
        own = _updating(connection, queue.c.owner == owner)
        connection.execute(own.values(held_until=0, attempts=queue.c.attempts - 1))


@retrying
def take_over(history: History, owner: str, most: int) -> list[Entry]:
    """Those that nobody holds. One that cannot be checked any more comes with its failure."""
    is_free = queue.c.held_until < time.time()
    free = select(queue.c.interaction_id).where(is_free).order_by(queue.c.interaction_id)
    with history.reading() as connection:
        ids = connection.scalars(free.limit(most)).all()
    if not ids:
        return []
    held = {"owner": owner, "held_until": time.time() + HOLD_SECONDS}
    with history.writing() as connection:
        claim = _updating(connection, queue.c.interaction_id.in_(ids), is_free)
        claim = claim.values(**held, attempts=queue.c.attempts + 1)
        rows = connection.execute(claim.returning(queue.c.entry, queue.c.attempts)).all()
    return [resumed(decode_entry(row.entry), row.attempts) for row in rows]


def _updating(connection: Connection, *where: ColumnElement[bool]) -> Update:
    """An update of the matching rows, which are locked first: its own order is arbitrary."""
    key = queue.c.interaction_id
    return update(queue).where(key.in_(lock_rows(connection, key, *where)))


def resumed(entry: Entry, attempts: int = 1) -> Entry:
    if entry.is_pending and entry.case is None:
        return entry.with_failure("its check was interrupted, and the text is not stored")
    if attempts > _MAX_ATTEMPTS:
        return entry.with_failure(f"its check was interrupted {_MAX_ATTEMPTS} times")
    return entry
