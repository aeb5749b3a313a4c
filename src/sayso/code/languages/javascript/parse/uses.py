"""Finds every use of a member, every call and every keyword in a module."""

import re
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from .syntax import WRAPPERS, field, kind, text, unwrapped

Access = Literal["read", "write", "update", "subscript"]
"""An update, such as `+=` or `delete`, expects the member to be there. A subscript is `a["b"]`."""


class MemberAccess(Struct, frozen=True, gc=False):
    name: Node
    receiver: Node
    access: Access


class Call(Struct, frozen=True, gc=False):
    node: Node
    callee: Node
    name: Node
    """The last name of the callee; the callee itself where it is no member."""
    opening: int
    """The byte of its opening parenthesis, or of a `new` that has none."""


class Keys(Struct, frozen=True, gc=False):
    """The keys of an object literal or of a pattern, or the props of a component or an element."""

    names: list[Node]
    owner: Node | None
    """The callee, the component, or the value that a pattern takes apart."""


class Uses(Struct):
    members: list[MemberAccess] = []
    calls: list[Call] = []
    options: list[Keys] = []
    patterns: list[Keys] = []
    loads: list[Call] = []
    """Calls of `require` and `import`."""
    unparsed: list[Node] = []


_NAMES = frozenset(
    """property_identifier string
    shorthand_property_identifier shorthand_property_identifier_pattern""".split()
)
_WRITERS: dict[str, tuple[str, Access]] = {
    "assignment_expression": ("left", "write"),
    "augmented_assignment_expression": ("left", "update"),
    "update_expression": ("argument", "update"),
}
_DEFINITION = re.compile(
    rb"(?:this|(?:module\.)?exports|[\w$]+\.prototype)\.[\w$#]+|module\.exports"
)


def uses_in(root: Node) -> Uses:
    uses = Uses()
    written: dict[int, Access] = {}
    pending = [root]
    while pending:
        node = pending.pop()
        if not node.child_count:
            continue
        match node.type:
            case "member_expression":
                access = written.get(node.id, "read")
                if access != "write" or not _DEFINITION.fullmatch(node.text or b""):
                    _add_member(uses, field(node, "property"), field(node, "object"), access)
            case "subscript_expression" if kind(key := field(node, "index")) == "string":
                _add_member(uses, key, field(node, "object"), "subscript")
            case "call_expression" | "new_expression":
                _add_call(uses, node)
            case "jsx_opening_element" | "jsx_self_closing_element":
                _add_props(uses, node)
            case "object_pattern":
                is_declared = kind(holder := node.parent) == "variable_declarator"
                _add_keys(uses.patterns, node, field(holder, "value") if is_declared else None)
            case "nested_type_identifier" | "nested_identifier":
                _add_member(uses, node.named_children[-1], node.named_children[0], "read")
            case "unary_expression" if kind(node.child(0)) == "delete":
                written[unwrapped(node.named_children[-1]).id] = "update"
            case writer if writer in _WRITERS:
                target, access = _WRITERS[writer]
                written[unwrapped(field(node, target) or node).id] = access
            case "ERROR":
                uses.unparsed.append(node)
            case "jsx_closing_element" | "string" | "import_statement":
                continue
        pending += node.named_children
    return uses


def call_at(node: Node) -> Call | None:
    """Split a call or a `new` into its parts."""
    if not (callee := field(node, "function") or field(node, "constructor")):
        return None
    # The parser takes `await f<T>()` for a call of `await f`.
    while callee.type in WRAPPERS or callee.type == "await_expression":
        if not (inner := callee.named_children):
            break
        callee = inner[-1]
    opening = (field(node, "arguments") or node).start_byte
    return Call(node, callee, field(callee, "property") or callee, opening)


def _add_member(uses: Uses, name: Node | None, receiver: Node | None, access: Access) -> None:
    if name and receiver and not name.is_missing:
        uses.members.append(MemberAccess(name, receiver, access))


def _add_call(uses: Uses, node: Node) -> None:
    if not (call := call_at(node)):
        return
    if call.name is call.callee and call.callee.text in (b"require", b"import"):
        uses.loads.append(call)
        return
    uses.calls.append(call)
    for argument in arguments.named_children if (arguments := field(node, "arguments")) else ():
        if argument.type == "object":
            _add_keys(uses.options, argument, call.callee)


def _add_props(uses: Uses, element: Node) -> None:
    tag = field(element, "name")
    if tag and (tag.type == "member_expression" or text(tag)[:1].isupper()):
        _add_keys(uses.options, element, tag)
    elif tag and "-" not in text(tag):
        # An element takes any hyphenated prop, and a custom element any prop at all.
        props = (each.child(0) for each in element.children_by_field_name("attribute"))
        names = [each for each in props if each and each.type in _NAMES and "-" not in text(each)]
        uses.options += [Keys(names, tag)] if names else []


def _add_keys(into: list[Keys], holder: Node, owner: Node | None) -> None:
    names = [key for each in holder.named_children if (key := _key(each)) and key.type in _NAMES]
    if names:
        into.append(Keys(names, owner))


def _key(entry: Node) -> Node | None:
    if entry.type in ("object_assignment_pattern", "jsx_attribute"):
        return entry.child(0)
    if entry.type == "method_definition":
        return field(entry, "name")
    return field(entry, "key") if entry.type in ("pair", "pair_pattern") else entry
