"""The page on which an answer is pasted and checked."""

import asyncio

from fastapi import APIRouter, Request, Response

from sayso.core.case import Case
from sayso.core.errors import SaysoError
from sayso.history.status import status_of
from sayso.render.html.highlighting import marked_texts
from sayso.server.dashboard.rendering import page, read_form, redirect_to
from sayso.server.dependencies import ServiceDep
from sayso.server.responses import status_for

router = APIRouter()

_CODE = """\
This finds the orders that are over a month old:

```python
import json
from datetime import datetime, timedelta

with open("orders.json", encoding="utf-8") as file:
    orders = json.parse(file.read())

cutoff = datetime.now() - timedelta(months=1)
old = [order for order in orders if datetime.fromisoformat(order["date"]) < cutoff]
print(f"{len(old)} old orders")
```
"""
_SOURCE = """\
The council approved the new library on Tuesday by seven votes to two. The building will cost \
$4.75 million, and is due to open in March 2028. It replaces the branch on Mill Street, which \
closed after a flood."""
_SUMMARY = """\
The council approved the new library by seven votes to two. The building will cost $5.75 million, \
and is due to open in March 2028."""
_EXAMPLES = {"code": Case(response=_CODE), "summary": Case(response=_SUMMARY, sources=[_SOURCE])}


@router.get("/try")
async def show_try_it(request: Request, example: str = "") -> Response:
    return _page(request, _EXAMPLES.get(example, Case()))


@router.post("/try")
async def submit_try_it(request: Request, service: ServiceDep) -> Response:
    form = await read_form(request, service.settings.server.body_mb)
    case = Case(
        response=form.get("response"),
        prompt=form.get("prompt", "").strip() or None,
        sources=[source for source in form.getlist("source") if source.strip()] or None,
    )
    try:
        if form.get("record"):
            recorded = await service.check_and_record(case, "dashboard")
            return redirect_to(f"/interactions/{recorded.id}")
        report = await service.check(case)
    except SaysoError as error:  # The form comes back as it was, so that no text is lost.
        return _page(request, case, status_for(error)[0], error=error)
    texts = await asyncio.to_thread(marked_texts, case, report)
    is_empty = report.ok and status_of(report) == "unchecked"
    return _page(request, case, report=report, texts=texts, is_empty=is_empty)


def _page(request: Request, case: Case, status: int = 200, **values: object) -> Response:
    values = {"report": None, "error": None} | values
    return page(request, "try_it.html", status, case=case, **values)
