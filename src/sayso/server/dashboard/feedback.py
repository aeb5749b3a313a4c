"""The forms with which people review."""

import asyncio

from fastapi import APIRouter, Request, Response

from sayso.core.validation import convert
from sayso.history.recommendations import set_recommendation_status
from sayso.history.reviews import NewReview, add_review
from sayso.server.api.records import NewUptake
from sayso.server.dashboard.rendering import read_form, redirect_to
from sayso.server.dependencies import ServiceDep

router = APIRouter()


@router.post("/interactions/{id}/review")
async def submit_review(id: str, request: Request, service: ServiceDep) -> Response:
    fields = {name: value for name, value in (await read_form(request, 1)).items() if value}
    back = fields.pop("back", None)
    await asyncio.to_thread(add_review, service.history, id, convert(fields, NewReview, "review"))
    return redirect_to(back)


@router.post("/recommendations/{id}")
async def submit_uptake(id: str, request: Request, service: ServiceDep) -> Response:
    fields = dict(await read_form(request, 1))
    back = fields.pop("back", None)
    given = convert(fields, NewUptake, "recommendation")
    await asyncio.to_thread(set_recommendation_status, service.history, id, given.status)
    return redirect_to(back)
