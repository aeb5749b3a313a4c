"""The read-only pages."""

from fastapi import APIRouter, Request, Response
from markupsafe import Markup
from msgspec.structs import asdict, replace

from sayso.benchmarks.leaderboard.page import leaderboard_html
from sayso.history import queries
from sayso.history.alerts import RATE_JUMP
from sayso.history.analytics.advice import recommendations
from sayso.history.analytics.impact import estimate
from sayso.history.analytics.overview import awaiting_review, overview
from sayso.history.analytics.providers import providers
from sayso.history.analytics.tuning import tuning
from sayso.history.categories import known_category
from sayso.history.database import HistoryStore
from sayso.history.period import Period
from sayso.history.queries import Filter
from sayso.render.html.highlighting import marked_texts
from sayso.server.dashboard.rendering import page
from sayso.server.dependencies import Before, FilterDep, PeriodDep, ServiceDep

router = APIRouter()

_ROWS = 40
_REVIEWS = 10
_RECENT_DAYS = 7


@router.get("/")
def show_overview(
    request: Request, service: ServiceDep, period: PeriodDep, category: str = ""
) -> Response:
    history = service.history
    period = replace(period, category=known_category(category) if category else None)
    return page(
        request,
        "overview.html",
        view=overview(history, period),
        advised=recommendations(history, period),
        alerts=_recent_alerts(history, period),
        is_new=not queries.list_interactions(history, Filter(), None, 1).items,
        upstreams=request.app.state.upstreams,
    )


@router.get("/providers")
def show_providers(request: Request, service: ServiceDep, period: PeriodDep) -> Response:
    return page(request, "providers.html", period=period, found=providers(service.history, period))


@router.get("/interactions")
def show_interactions(
    request: Request, service: ServiceDep, filters: FilterDep, before: Before = None
) -> Response:
    listed = queries.list_interactions(service.history, filters, before, _ROWS)
    chosen = {name: value for name, value in asdict(filters).items() if value not in (None, "")}
    return page(request, "interactions.html", listed=listed, chosen=chosen)


@router.get("/interactions/{id}")
def show_interaction(id: str, request: Request, service: ServiceDep) -> Response:
    record = queries.find_record(service.history, id)
    return page(
        request,
        "interaction.html",
        record=record,
        texts=marked_texts(record.case, record.report),
        impact_of=lambda finding: estimate({finding.severity: 1}, service.settings),
        assumptions=service.settings.impact,
    )


@router.get("/review")
def show_queue(
    request: Request, service: ServiceDep, filters: FilterDep, before: Before = None
) -> Response:
    history = service.history
    listed = queries.list_records(history, replace(filters, needs_review=True), before, _REVIEWS)
    with history.reading() as connection:
        waiting = awaiting_review(connection, filters.provider)
    return page(request, "review.html", listed=listed, waiting=waiting, tuned=tuning(history))


@router.get("/leaderboard")
def show_leaderboard(request: Request) -> Response:
    board = Markup(leaderboard_html(request.app.state.results))
    return page(request, "leaderboard.html", board=board)


def _recent_alerts(history: HistoryStore, period: Period) -> list[queries.Event]:
    since = Period(days=min(period.days, _RECENT_DAYS)).first_id
    return [
        event
        for event in queries.list_events(history, RATE_JUMP, None, 3).items
        if event.id >= since and period.provider in (None, event.data["provider"])
    ]
