"""Reads JSON values whose shape is not guaranteed."""

import json
import re
from contextlib import suppress
from typing import Any

Row = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")


def text_of(content: object) -> str:
    """The text of a string, a content block or a list of either."""
    if isinstance(content, str):
        # A tool that cuts its output short can leave half of a character.
        return content if content.isascii() else _SURROGATE.sub("\ufffd", content)
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        if content.get("type") in ("image", "image_url", "input_image"):
            return "[image]"
        if isinstance(content.get("text"), str):
            return text_of(content["text"])
        return text_of(json.dumps(content, ensure_ascii=False))
    return "" if content is None else str(content)


def decoded(given: object) -> object:
    """Parse a string that holds JSON, as many formats nest it. Return anything else as it is."""
    if isinstance(given, str) and given.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(given, strict=False)
    return given


def field(row: object, *path: str) -> Any:
    """A nested value, or None where the row has another shape."""
    for key in path:
        row = row.get(key) if isinstance(row, dict) else None
    return row


def objects(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
