"""The OpenAPI description. FastAPI knows the parameters, and msgspec the bodies."""

from inspect import cleandoc
from typing import Any

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from sayso.server.responses import Problem

_REFERENCE = "#/components/schemas/{name}"
_described: list[Any] = [Problem]


def route_schema(gives: Any, takes: Any = None, status: int = 200) -> dict[str, Any]:
    """Return the arguments of a route that describe its request and response bodies."""
    responses = {status: {"description": "Done.", "content": _content(gives)}, **error_responses()}
    body = {"requestBody": {"required": True, "content": _content(takes)}} if takes else None
    return {"status_code": status, "responses": responses, "openapi_extra": body}


def error_responses() -> dict[int | str, dict[str, Any]]:
    return {
        "4XX": {"description": "Refused, and why.", "content": _content(Problem)},
        "5XX": {"description": "The history or sayso itself failed.", "content": _content(Problem)},
    }


def openapi_document(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, summary=app.summary, routes=app.routes
    )
    _, schemas = msgspec.json.schema_components(_described, ref_template=_REFERENCE)
    for schema in schemas.values():
        schema["description"] = cleandoc(schema.get("description", ""))
    token = {"token": {"type": "http", "scheme": "bearer"}}
    document["components"] = {"schemas": schemas, "securitySchemes": token}
    document["security"] = [{}, {"token": []}]
    converted: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(document))
    return converted


def _content(kind: Any) -> dict[str, Any]:
    _described.append(kind)
    (schema,), _ = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
    return {"application/json": {"schema": schema}}
