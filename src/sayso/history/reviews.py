"""Reviewers' verdicts on reports, and reported misses."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Row, insert, select, update

from sayso.core.errors import InputError
from sayso.core.ids import new_id
from sayso.core.masking import masked
from sayso.core.severity import MINOR_SEVERITIES
from sayso.history.database import HistoryStore, retrying
from sayso.history.entry import time_of
from sayso.history.lookup import require_found, valid_id
from sayso.history.schema import findings, interactions, reviews

Verdict = Literal["confirmed", "dismissed", "missed"]
LongText = Annotated[str, Meta(max_length=100_000)]
_IS_SERIOUS = findings.c.severity.not_in(MINOR_SEVERITIES)


class NewReview(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`confirmed` or `dismissed` judges one finding, or without `finding_id` all those of
    medium severity or more that have no verdict yet. `missed` records a fault that sayso did
    not find; a traceback by itself does too."""

    verdict: Verdict = "missed"
    finding_id: str | None = None
    reviewer: Annotated[str, Meta(max_length=200)] | None = None
    note: LongText | None = None
    traceback: LongText | None = None


class Review(Struct, frozen=True, kw_only=True):
    id: str
    created_at: datetime
    interaction_id: str
    finding_id: str | None
    verdict: Verdict
    reviewer: str | None
    note: str | None
    traceback: str | None


@retrying
def add_review(history: HistoryStore, interaction: str, given: NewReview) -> Review:
    interaction = valid_id(interaction, "interaction")
    _validate(given)
    given = replace(masked(given), finding_id=given.finding_id)
    row = msgspec.structs.asdict(given)
    row.update(id=new_id(), interaction_id=interaction)
    row["finding_id"] = valid_id(given.finding_id, "finding") if given.finding_id else None
    if not history.settings.store_text:
        row |= {"note": None, "traceback": None}
    own = interactions.c.id == interaction
    with history.writing() as connection:
        query = select(interactions.c.status).where(own).with_for_update()
        if require_found(connection.scalar(query), "interaction", interaction) == "pending":
            raise InputError("this interaction is still being checked; try again in a moment")
        if given.verdict != "missed":
            _set_verdict(connection, interaction, row["finding_id"], given.verdict)
        connection.execute(insert(reviews), row)
        state = _review_state(connection, interaction)
        connection.execute(update(interactions).where(own).values(state))
    return Review(created_at=time_of(row["id"]), **row)


def review_of(row: Row[Any]) -> Review:
    return Review(created_at=time_of(row.id), **row._mapping)


def _validate(given: NewReview) -> None:
    if given.verdict != "missed":
        if given.traceback:
            raise InputError(f"a traceback records a miss, so it cannot be `{given.verdict}`")
    elif given.finding_id:
        raise InputError("a finding's verdict is `confirmed` or `dismissed`")
    elif not ((given.note or "").strip() or (given.traceback or "").strip()):
        raise InputError("say what was missed, with a note or a traceback")


def _set_verdict(
    connection: Connection, interaction: str, finding: str | None, verdict: str
) -> None:
    own = findings.c.interaction_id == interaction
    change = update(findings).where(own).values(verdict=verdict)
    if finding is None:
        connection.execute(change.where(findings.c.verdict.is_(None), _IS_SERIOUS))
    else:
        changed = connection.scalar(change.where(findings.c.id == finding).returning(findings.c.id))
        require_found(changed, "finding", finding)


def _review_state(connection: Connection, interaction: str) -> dict[str, bool | None]:
    """Return `faulty` and `needs_review` for the interaction, from all its reviews."""
    serious = connection.scalars(
        select(findings.c.verdict).where(findings.c.interaction_id == interaction, _IS_SERIOUS)
    ).all()
    overall = connection.scalars(
        select(reviews.c.verdict)
        .where(reviews.c.interaction_id == interaction, reviews.c.finding_id.is_(None))
        .order_by(reviews.c.id)
    ).all()
    # Review can be required without a finding. The last overall verdict then decides.
    verdicts = serious or [verdict for verdict in overall if verdict != "missed"][-1:]
    is_done = bool(verdicts) and None not in verdicts
    is_faulty = "confirmed" in verdicts or "missed" in overall
    state = {"faulty": is_faulty if is_faulty or is_done else None}
    return state | ({"needs_review": False} if is_done else {})
