"""Exchanges the server's token for a session cookie, since a browser cannot send a header."""

import asyncio

from fastapi import APIRouter, Request, Response

from sayso.history.sessions import SESSION_SECONDS
from sayso.server.access import COOKIE
from sayso.server.dashboard.rendering import page, read_form, redirect_to

router = APIRouter()


@router.get("/login")
async def show_login(request: Request, to: str = "/", token: str | None = None) -> Response:
    """Show the form, or sign in if `token` is given, as in the link that the server prints."""
    return _form(request, to) if token is None else await _sign_in(request, token, to)


@router.post("/login")
async def log_in(request: Request) -> Response:
    form = await read_form(request, 1)
    return await _sign_in(request, form.get("token", ""), form.get("to", "/"))


@router.post("/logout")
async def log_out(request: Request) -> Response:
    await _end_session(request)
    response = redirect_to("/login")
    response.delete_cookie(COOKIE)
    return response


async def _sign_in(request: Request, token: str, to: str) -> Response:
    if not request.app.state.token.matches(token.strip()):
        return _form(request, to, is_wrong=True)
    await _end_session(request)  # Its cookie is about to be replaced, so this is the last chance.
    secret = await asyncio.to_thread(request.app.state.sessions.start)
    headers = request.headers
    origin = headers.get("origin", "")
    is_secure = origin.startswith("https://") or headers.get("x-forwarded-proto") == "https"
    response = redirect_to(to)
    response.set_cookie(COOKIE, secret, SESSION_SECONDS, httponly=True, secure=is_secure)
    return response


async def _end_session(request: Request) -> None:
    if secret := request.cookies.get(COOKIE):
        await asyncio.to_thread(request.app.state.sessions.end, secret)


def _form(request: Request, to: str, is_wrong: bool = False) -> Response:
    values = {"to": to, "is_wrong": is_wrong, "is_generated": bool(request.app.state.token.file)}
    return page(request, "login.html", 401 if is_wrong else 200, **values)
