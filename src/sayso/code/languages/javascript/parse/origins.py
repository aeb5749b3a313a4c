"""Follows an expression back to the import, parameter or other value that it starts from."""

from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from .imports import Import
from .module import Module
from .scopes import PATTERNS
from .syntax import WRAPPERS, field, key_of, kind, parts, text

Root = Literal["import", "parameter", "variable", "this", "global", "value"]

CALL, NEW, AWAIT, ITEM = "()", "new ", "await ", "[]"

_STEPS = {
    "call_expression": ("function", CALL),
    "new_expression": ("constructor", NEW),
    "subscript_expression": ("object", ITEM),
}
_PARAMETERS = ("formal_parameters", "arrow_function", "required_parameter", "optional_parameter")
_MAX_STEPS = 60


class ValueOrigin(Struct, frozen=True):
    root: Root
    """`variable` is one that may hold different things at different times."""
    start: Node
    """The leftmost expression, or the identifier that declares it."""
    steps: tuple[str, ...]
    """Members' names, CALL, NEW, AWAIT and ITEM, from the start on."""
    imported: Import | None = None
    last_call: Node | None = None
    """The call whose result it is, if it is one."""
    variables: tuple[Node, ...] = ()
    """The variables on the way, or `this`."""

    @property
    def is_path(self) -> bool:
        """Whether it is reached by members alone."""
        return not {CALL, NEW, AWAIT, ITEM} & set(self.steps)

    @property
    def is_exact(self) -> bool:
        """Whether it is of its declared class, and of no subclass."""
        return self.steps[-1:] == (NEW,) or (self.root in ("import", "global") and self.is_path)


def origin_of(module: Module, expression: Node) -> ValueOrigin:
    """Return an expression's origin, following the variables that are set only once."""
    steps: list[str] = []
    variables: list[Node] = []
    node, last_call = expression, None

    def origin(root: Root, imported: Import | None = None) -> ValueOrigin:
        return ValueOrigin(root, node, tuple(steps[::-1]), imported, last_call, tuple(variables))

    for _ in range(_MAX_STEPS):
        if node.id in module.imported:
            imported, name = module.imported[node.id]
            steps += [name] if name else []
            return origin("import", imported)
        if node.type in WRAPPERS or node.type == "await_expression":
            steps += [AWAIT] if node.type == "await_expression" else []
            inner = next(iter(parts(node)), None)
        elif node.type == "member_expression":
            steps.append(text(field(node, "property")))
            inner = field(node, "object")
        elif node.type in _STEPS:
            if node.type == "call_expression" and set(steps) <= {AWAIT}:
                last_call = node
            steps.append(_STEPS[node.type][1])
            inner = field(node, _STEPS[node.type][0])
        elif node.type in ("identifier", "shorthand_property_identifier"):
            if not (binding := module.scopes.declaration(node)):
                return origin("global")
            variables.append(node := binding)
            if module.scopes.is_reassigned(binding):
                return origin("variable")
            if binding.id in module.imported:
                continue
            holder = _holder(binding, steps)
            inner = field(holder, "value") if kind(holder) == "variable_declarator" else None
            if kind(holder) == "for_in_statement":
                steps.append(ITEM)
                inner = field(holder, "right")
            if not inner:
                return origin(_root_of(holder))
        else:
            variables += [node] if node.type == "this" else []
            return origin("this" if node.type in ("this", "super") else "value")
        if not inner:
            break
        node = inner
    return origin("variable")


def _holder(binding: Node, steps: list[str]) -> Node | None:
    """Return the node that declares a name, and add the steps of the patterns around the name."""
    node = binding
    while node.parent and node.parent.type in PATTERNS:
        if node.parent.type == "object_assignment_pattern":
            return None
        if node.parent.type == "array_pattern":
            steps.append(ITEM)
        elif node.parent.type == "object_pattern":
            steps.append(key_of(field(node, "key") or node))
        node = node.parent
    return node.parent


def _root_of(holder: Node | None) -> Root:
    if kind(holder) in _PARAMETERS:
        return "parameter"
    return "value" if kind(holder).endswith("_declaration") else "variable"
