"""Reads request bodies, and builds JSON and error responses."""

from collections.abc import Mapping
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from sayso.core.control_characters import escaped_json
from sayso.core.errors import InputError, SaysoError, UnavailableError
from sayso.core.limits import MEGABYTE
from sayso.core.parsing import describe_json_error
from sayso.core.text import decode
from sayso.history.lookup import NotFoundError
from sayso.server.check_queue import BusyError

RETRY_SECONDS = "2"


class TooLargeError(InputError):
    """A request's body is over the limit."""


class Problem(msgspec.Struct, frozen=True):
    """Why a request was refused."""

    error: str


def json_response(data: object, status: int = 200) -> Response:
    return Response(escaped_json(msgspec.json.encode(data)), status, media_type="application/json")


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    reply = json_response(Problem(message.encode(errors="replace").decode()), status)
    reply.headers.update(headers or {})
    return reply


def status_for(error: SaysoError) -> tuple[int, dict[str, str]]:
    """Return the HTTP status for an error, and the headers that go with it."""
    statuses = {
        TooLargeError: 413,
        NotFoundError: 404,
        InputError: 400,
        BusyError: 429,
        UnavailableError: 503,
    }
    status = next((status for kind, status in statuses.items() if isinstance(error, kind)), 500)
    return status, {"Retry-After": RETRY_SECONDS} if status in (429, 503) else {}


async def read_body(request: Request, megabytes: int) -> bytes:
    limit, body = megabytes * MEGABYTE, bytearray()
    refusal = TooLargeError(f"the request is larger than the limit of {megabytes} MB")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise refusal
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise refusal
    return bytes(body)


async def read_json(request: Request, megabytes: int) -> Any:
    text = decode(await read_body(request, megabytes), "the body")
    if not text.strip():
        raise InputError("the body is empty; send a JSON object")
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the body is not JSON: {describe_json_error(text, error)}") from error
