"""Reads JSON with comments, trailing commas and the odd ellipsis."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from ..parse.parsing import parse
from ..parse.syntax import field, key_of, parts, text

_MAX_DEPTH = 40
_STRING_OR_COMMENT = re.compile(
    rb""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|(//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z))"""
)


def top_object(source: str) -> Node | None:
    """Parse the outermost object. The columns of its first row are one too high."""
    # Amid a syntax error, the parser takes quadratic time over comments.
    data = _STRING_OR_COMMENT.sub(_without_comment, source.encode(errors="replace"))
    pending = [parse(b"(" + data + b"\n)", "js")]
    for node in pending:
        if node.type == "object":
            return node
        pending += parts(node)[:1]
    return None


def pairs(table: Node | None) -> Iterator[tuple[str, Node, Node]]:
    """Yield each name, with the nodes of its key and its value."""
    for pair in parts(table) if table and table.type == "object" else ():
        key, value = field(pair, "key"), field(pair, "value")
        if key and value:
            yield key_of(key), key, value


def read_jsonc(source: str) -> dict[str, Any]:
    """Return the outermost object, or an empty one if none can be read."""
    try:
        value = json.loads(source)
    except (ValueError, RecursionError):
        value = _value(top, 0) if (top := top_object(source)) else None
    return value if isinstance(value, dict) else {}


def table_in(data: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def strings_in(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [each for each in items if isinstance(each, str)]


def _without_comment(found: re.Match[bytes]) -> bytes:
    return re.sub(rb".", b" ", found[0]) if found[1] else found[0]


def _value(node: Node, depth: int) -> object:
    if depth > _MAX_DEPTH:
        return None
    if node.type == "object":
        return {name: _value(value, depth + 1) for name, _, value in pairs(node)}
    if node.type == "array":
        return [_value(each, depth + 1) for each in parts(node)]
    try:
        return json.loads(text(node))
    except (ValueError, RecursionError):
        return key_of(node) if node.type == "string" else None
