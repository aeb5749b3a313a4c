"""Routes for checking, health and metrics."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from sayso.core.case import Case, case_from
from sayso.core.errors import UnavailableError
from sayso.core.report import Report
from sayso.core.version import __version__
from sayso.history.queries import find_record
from sayso.history.recommendations import record_revision
from sayso.server.api.openapi import route_schema
from sayso.server.dependencies import ServiceDep
from sayso.server.responses import json_response, read_json

router = APIRouter()

_REVISES = Query(
    description="The interaction whose answer this one corrects. Its recommendations are marked "
    "as followed or ignored."
)


class Health(Struct, frozen=True):
    """A server whose history is down still checks and relays, so that is no failure."""

    status: Literal["ok", "degraded"]
    version: str


@router.post("/api/check", **route_schema(Report, takes=Case))
async def check(
    request: Request, service: ServiceDep, revises: Annotated[str | None, _REVISES] = None
) -> Response:
    """Check a case and record it. The report's id is that of its interaction.

    `coverage` counts its claims. With too few checked, `decision` is `unverified` and `ok` false.
    """
    case = case_from(await read_json(request, service.settings.server.body_mb))
    history = service.history
    earlier = await asyncio.to_thread(find_record, history, revises) if revises else None
    report = await service.check_and_record(case, "api")
    if earlier:
        with suppress(UnavailableError):
            await asyncio.to_thread(record_revision, history, earlier.interaction.id, report)
    return json_response(report)


@router.get("/healthz", **route_schema(Health))
async def health(service: ServiceDep) -> Response:
    """Whether the server is up. It needs no token."""
    return json_response(Health("ok" if service.writer.is_up else "degraded", __version__))


@router.get("/metrics", response_class=Response)
def metrics(service: ServiceDep) -> Response:
    """This server's counters, in Prometheus's text format."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
