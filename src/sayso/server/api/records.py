"""Routes for interactions, reviews, recommendations and events."""

import asyncio
from itertools import chain

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import Struct

from sayso.core.report import Finding
from sayso.core.service import Impact
from sayso.core.text import decode
from sayso.core.validation import convert
from sayso.history import queries
from sayso.history.analytics.impact import Estimate, estimate
from sayso.history.categories import category_of, is_hallucination
from sayso.history.export import ExportFormat, export
from sayso.history.queries import Event, Interaction, Page, Record
from sayso.history.recommendations import Recommended, Uptake, set_uptake
from sayso.history.reviews import NewReview, Review, add_review
from sayso.server.api.description import described, refusals
from sayso.server.parameters import Before, Limit, Served, Wanted
from sayso.server.replies import json_reply, read_body, read_json

router = APIRouter(prefix="/api")

_SMALL_MB = 1
_MEDIA_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv"}


class Weighed(Struct, frozen=True, kw_only=True):
    """A finding with its category, its reviewer's verdict and its estimated impact."""

    finding: Finding
    category: str
    is_hallucination: bool
    verdict: str | None
    impact: Estimate


class Hallucinations(Struct, frozen=True, kw_only=True):
    """An empty list clears the answer only when the interaction's status is `checked`."""

    interaction: Interaction
    findings: list[Weighed]
    assumptions: Impact


class NewUptake(Struct, frozen=True, forbid_unknown_fields=True):
    status: Uptake


@router.get("/interactions", **described(Page[Interaction]))
def list_interactions(
    service: Served, filters: Wanted, before: Before = None, limit: Limit = 50
) -> Response:
    """Newest first. With `needs_review=true` it is the review queue."""
    return json_reply(queries.list_interactions(service.history, filters, before, limit))


@router.get("/interactions/{id}", **described(Record))
def get_interaction(id: str, service: Served) -> Response:
    """The case, its report, recommendations and reviews."""
    return json_reply(queries.find_record(service.history, id))


@router.get("/interactions/{id}/hallucinations", **described(Hallucinations))
def get_hallucinations(id: str, service: Served) -> Response:
    """Each finding, with its verdict and its estimated impact."""
    record = queries.find_record(service.history, id)
    findings = [
        Weighed(
            finding=finding,
            category=category_of(finding),
            is_hallucination=is_hallucination(finding),
            verdict=record.verdicts.get(finding.id),
            impact=estimate({finding.severity: 1}, service.settings),
        )
        for finding in (record.report.findings if record.report else ())
    ]
    assumptions = service.settings.impact
    return json_reply(
        Hallucinations(interaction=record.interaction, findings=findings, assumptions=assumptions)
    )


@router.post("/interactions/{id}/reviews", **described(Review, takes=NewReview, status=201))
async def post_review(id: str, request: Request, service: Served) -> Response:
    """Confirm or dismiss findings, or record a miss. A `text/plain` body is a traceback."""
    fields = (
        {"traceback": decode(await read_body(request, _SMALL_MB), "the traceback")}
        if request.headers.get("content-type", "").lower().startswith("text/plain")
        else await read_json(request, _SMALL_MB)
    )
    given = convert(fields, NewReview, "review")
    return json_reply(await asyncio.to_thread(add_review, service.history, id, given), 201)


@router.get("/reviews", **described(Page[Review]))
def list_reviews(service: Served, before: Before = None, limit: Limit = 50) -> Response:
    """Newest first."""
    return json_reply(queries.list_reviews(service.history, before, limit))


@router.post("/recommendations/{id}", **described(Recommended, takes=NewUptake))
async def post_uptake(id: str, request: Request, service: Served) -> Response:
    """Say whether a report's recommendation was followed."""
    given = convert(await read_json(request, _SMALL_MB), NewUptake, "recommendation")
    return json_reply(await asyncio.to_thread(set_uptake, service.history, id, given.status))


@router.get("/events", **described(Page[Event]))
def list_events(
    service: Served, name: str | None = None, before: Before = None, limit: Limit = 50
) -> Response:
    """Newest first."""
    return json_reply(queries.list_events(service.history, name, before, limit))


@router.get("/export", response_class=StreamingResponse, responses=refusals())
def get_export(service: Served, filters: Wanted, format: ExportFormat = "jsonl") -> Response:
    """Whole records as JSON Lines, or a row for each finding as CSV."""
    chunks = export(service.history, filters, format)
    first = next(chunks)  # Fail before the response starts, so that an error gets its own status.
    disposition = {"Content-Disposition": f'attachment; filename="sayso-history.{format}"'}
    return StreamingResponse(chain([first], chunks), 200, disposition, _MEDIA_TYPES[format])
