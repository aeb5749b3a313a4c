"""Routes for statistics over the history."""

from fastapi import APIRouter, Response
from msgspec import Struct
from msgspec.structs import replace

from sayso.history.analytics import advice, overview, providers, tuning
from sayso.history.analytics.period import Period
from sayso.history.categories import known_category
from sayso.server.api.description import described
from sayso.server.parameters import Served, Within
from sayso.server.replies import json_reply

router = APIRouter(prefix="/api/hallucinations")


class Providers(Struct, frozen=True):
    period: Period
    providers: list[providers.Provider]


@router.get("/overview", **described(overview.Overview))
def get_overview(service: Served, period: Within) -> Response:
    """Rates with their intervals, the daily trend, repeated names and the estimated impact."""
    return json_reply(overview.overview(service.history, period))


@router.get("/categories/{category}", **described(overview.Overview))
def get_category(category: str, service: Served, period: Within) -> Response:
    """The overview, for the faults of one category."""
    narrowed = replace(period, category=known_category(category))
    return json_reply(overview.overview(service.history, narrowed))


@router.get("/providers", **described(Providers))
def get_providers(service: Served, period: Within) -> Response:
    """Each provider's rate and quality, what it is good at, and warnings."""
    return json_reply(Providers(period, providers.providers(service.history, period)))


@router.get("/recommendations", **described(advice.Recommendations))
def get_recommendations(service: Served, period: Within) -> Response:
    """What to change, and the share of the reports' recommendations that were followed."""
    return json_reply(advice.recommendations(service.history, period))


@router.get("/tuning", **described(tuning.Tuning))
def get_tuning(service: Served) -> Response:
    """Each rule's precision by all reviews, and the thresholds that they suggest."""
    return json_reply(tuning.tuning(service.history))
