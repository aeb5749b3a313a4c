"""Finds code that would take the compiler, or our own look-ups, too much time or memory."""

import re

from tree_sitter import Node

from sayso.core import limits
from .module import Module

_MAX_QUOTED = 100_000_000
_STRING = re.compile(r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?""")
_NAME = re.compile(r"\b(?!(?:true|false|null)\b)[^\W\d]\w*+(?!\s*+:)")
_TOKEN = re.compile(r"\w+|\S")


def exceeded_limit(module: Module) -> str | None:
    """Return why a module cannot be checked. Raises UnavailableError if its parse times out."""
    if _is_too_deep(module.root):
        return f"it is nested more deeply than the limit of {limits.SYNTAX_DEPTH} levels"
    if _has_crowded_line(module):
        return "one of its lines holds too much code for the compiler"
    return None


def _is_too_deep(root: Node) -> bool:
    """Whether a tree is too deep. Each parent is found from the root, so depth is costly."""
    level = [root]
    for left in range(limits.SYNTAX_DEPTH, 0, -1):
        # A level takes at least a node, so small branches need no walk.
        level = [child for node in level if node.descendant_count > left for child in node.children]
        if not level:
            return False
    return True


def _has_crowded_line(module: Module) -> bool:
    """Whether a line may get too many diagnostics. The compiler sends the line with each one."""
    places = _TOKEN if module.root.has_error else _NAME
    long = (line.text for line in module.source.lines if len(line.text) ** 2 > _MAX_QUOTED)
    return any(
        len(places.findall(_STRING.sub("", text))) * len(text) > _MAX_QUOTED for text in long
    )
