"""The named functions of a module."""

from collections.abc import Iterator

from tree_sitter import Node

from sayso.code.languages.javascript.parse.syntax import FUNCTIONS, field, key_of, parts

_NAMED_BY = {"variable_declarator": "name", "pair": "key", "assignment_expression": "left"}


def outer_functions(node: Node) -> Iterator[tuple[str, Node]]:
    """Each function that lies in no other, with its name. A callback has none."""
    pending = parts(node)[::-1]
    while pending:
        each = pending.pop()
        if each.type not in FUNCTIONS:
            pending += parts(each)[::-1]
            continue
        name = field(each, "name")
        if not name and each.parent and each.parent.type in _NAMED_BY:
            name = field(each.parent, _NAMED_BY[each.parent.type])
        yield key_of(name).rpartition(".")[2], each
