"""The published JSON Schemas, made from the types that they describe."""

from inspect import cleandoc
from typing import Any

import msgspec

from sayso.core.case import Case
from sayso.core.report import Location, Report
from sayso.render.json import render_json

_TYPES = {"report": Report, "case": Case}


def render_schema(name: str) -> str:
    schema: dict[str, Any] = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **msgspec.json.schema(_TYPES[name]),
    }
    for part in schema["$defs"].values():
        # Python 3.13 began to dedent docstrings, and the schema must not depend on the version.
        part["description"] = cleandoc(part.get("description", ""))
        if name == "report":
            _require_what_is_written(part)
    return render_json(schema)


def _require_what_is_written(part: dict[str, Any]) -> None:
    """Mark the fields as required: even one with a default is written in every report."""
    for field in part["properties"].values():
        field.pop("default", None)
    if part["title"] != Location.__name__:  # It leaves out the fields that do not apply.
        part["required"] = list(part["properties"])
