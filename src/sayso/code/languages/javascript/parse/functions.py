"""Functions in a syntax tree: their names, parameters and places."""

from collections.abc import Iterator

from tree_sitter import Node

from .syntax import FUNCTIONS, ancestors, field, key_of, kind, parts

_NAMED_BY = {"variable_declarator": "name", "pair": "key", "assignment_expression": "left"}


def outer_functions(node: Node) -> Iterator[tuple[str, Node]]:
    """Yield each function that lies in no other, with its name. A callback's name is empty."""
    pending = parts(node)[::-1]
    while pending:
        each = pending.pop()
        if each.type in FUNCTIONS:
            yield key_of(function_name(each)).rpartition(".")[2], each
        else:
            pending += parts(each)[::-1]


def function_name(function: Node) -> Node | None:
    """Return its own name, or that of the variable or property which it is assigned to."""
    if name := field(function, "name"):
        return name
    holder = function.parent
    return field(holder, _NAMED_BY[kind(holder)]) if kind(holder) in _NAMED_BY else None


def parameters_of(function: Node) -> list[Node]:
    only = field(function, "parameter")
    return [only] if only else parts(field(function, "parameters"))


def enclosing_function(node: Node) -> Node | None:
    return next((each for each in ancestors(node) if each.type in FUNCTIONS), None)


def call_taking(function: Node) -> Node | None:
    """Return the call to which the function is a callback."""
    holder = function.parent
    return holder.parent if holder and holder.type == "arguments" else None
