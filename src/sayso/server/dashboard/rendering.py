"""Turns a template into a page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import ImmutableMultiDict, QueryParams

from sayso.render.history.page import history_environment
from sayso.server.responses import read_body

_TEMPLATES = Path(__file__).parent / "templates"


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    def link(path: str, **query: object) -> str:
        """Link to another page, keeping this one's period and provider."""
        kept = {name: request.query_params.get(name) for name in ("days", "provider")}
        given = {name: value for name, value in (kept | query).items() if value not in (None, "")}
        return f"{path}?{urlencode(given)}" if given else path

    shown = history_environment(_TEMPLATES).get_template(template)
    return HTMLResponse(shown.render(request=request, link=link, **values), status)


def error_page(
    request: Request, status: int, message: str, headers: Mapping[str, str]
) -> HTMLResponse:
    response = page(request, "error.html", status, message=message[:1].upper() + message[1:])
    response.headers.update(headers)
    return response


async def read_form(request: Request, megabytes: int) -> ImmutableMultiDict[str, str]:
    return QueryParams(await read_body(request, megabytes))


def redirect_to(address: str | None) -> RedirectResponse:
    """Redirect to the address if it is one of our own pages, and else to the overview."""
    address = address or "/"
    is_ours = address[0] == "/" and address[1:2] not in ("/", "\\") and address.isprintable()
    return RedirectResponse(address if is_ours else "/", 303)
