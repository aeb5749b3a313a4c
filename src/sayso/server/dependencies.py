"""The FastAPI dependencies that the API and the pages share."""

from typing import Annotated

from fastapi import Depends, Query, Request

from sayso.core import limits
from sayso.core.report import Decision
from sayso.history.period import Period
from sayso.history.queries import Filter
from sayso.history.status import Status
from sayso.server.service import CheckService

_DAYS = Query(ge=1, le=limits.DAYS, description="Whole days in UTC, ending with today.")


async def _service(request: Request) -> CheckService:
    service: CheckService = request.app.state.service
    return service


async def _period(days: Annotated[int, _DAYS] = 30, provider: str | None = None) -> Period:
    return Period(days=days, provider=provider or None)


async def _filter(
    provider: str | None = None,
    model: str | None = None,
    language: str | None = None,
    task: str | None = None,
    status: Status | None = None,
    decision: Decision | None = None,
    needs_review: bool | None = None,
    category: str | None = None,
    rule: str | None = None,
    days: Annotated[int | None, _DAYS] = None,
) -> Filter:
    return Filter(**locals())


ServiceDep = Annotated[CheckService, Depends(_service)]
PeriodDep = Annotated[Period, Depends(_period)]
FilterDep = Annotated[Filter, Depends(_filter)]
Before = Annotated[str | None, Query(description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=500)]
