"""Scopes and bindings: which declaration an identifier refers to."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from tree_sitter import Node

from .deadline import check_deadline
from .syntax import FUNCTIONS, field, kind, occurrences, parts, text

_BLOCKS = frozenset({"program", "statement_block", "switch_body"})
_SCOPES = _BLOCKS | FUNCTIONS | {"for_statement", "for_in_statement", "catch_clause"}
_NAMESPACES = ("internal_module", "module", "ambient_declaration", "class_static_block")
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")
_USES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_LISTS = frozenset(
    """lexical_declaration variable_declaration ambient_declaration formal_parameters
    object_pattern array_pattern rest_pattern
    import_statement import_clause named_imports namespace_import import_require_clause""".split()
)
PATTERN_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}
_INNER = PATTERN_FIELDS | {
    "variable_declarator": "name",
    "export_statement": "declaration",
    "function_declaration": "name",
    "generator_function_declaration": "name",
    "class_declaration": "name",
    "abstract_class_declaration": "name",
    "enum_declaration": "name",
}
PATTERNS = frozenset(
    {"object_pattern", "array_pattern", "pair_pattern", "rest_pattern", "object_assignment_pattern"}
)


class Scopes:
    def __init__(self, root: Node, data: bytes) -> None:
        self._root = root
        self._data = data
        self._names: dict[int, dict[str, Node]] = {}
        self._references: dict[str, dict[int, list[Node]]] = {}
        self._reassigned: dict[int, bool] = {}

    @cached_property
    def top_level(self) -> dict[str, Node]:
        """The names that the module's own statements declare, without those of inner blocks."""
        return _by_name(_bound_by(each for each in parts(self._root) if _is_statement(each)))

    def declaration(self, identifier: Node) -> Node | None:
        """Return the identifier that first binds this one's variable, or None for a global."""
        name = text(identifier)
        for scope in reversed(self._path_to(identifier)):
            is_scope = scope.type in _SCOPES or scope is self._root  # The root may be an error.
            if is_scope and (found := self._names_in(scope).get(name)):
                return found
        return None

    def references(self, binding: Node) -> list[Node]:
        """Return the other occurrences of the variable that an identifier declares."""
        name = text(binding)
        if name not in self._references:
            grouped = self._references[name] = {}
            for node in occurrences(self._root, self._data, name):
                if node.type in _USES and (bound := self.declaration(node)) and bound != node:
                    grouped.setdefault(bound.id, []).append(node)
        return self._references[name].get(binding.id, [])

    def is_reassigned(self, binding: Node) -> bool:
        holder = binding.parent
        statement = holder.parent if holder and holder.type == "variable_declarator" else None
        if statement and kind(statement.child(0)) == "const":
            return False
        if binding.id not in self._reassigned:
            self._reassigned[binding.id] = any(map(_is_target, self.references(binding)))
        return self._reassigned[binding.id]

    def _path_to(self, node: Node) -> list[Node]:
        """Return its ancestors from the root down. Going up takes a new descent for each parent."""
        check_deadline()
        path, step = [], self._root
        while step != node and (child := step.child_with_descendant(node)):
            path.append(step)
            step = child
        return path

    def _names_in(self, scope: Node) -> dict[str, Node]:
        if scope.id not in self._names:
            holders = [*_lexical_declarations(scope), *self._hoisted.get(scope.id, ())]
            self._names[scope.id] = _by_name(_bound_by(holders))
        return self._names[scope.id]

    @cached_property
    def _hoisted(self) -> dict[int, list[Node | None]]:
        """The `var` declarations, by the id of the function or other scope that they belong to."""
        found: dict[int, list[Node | None]] = {}
        for keyword in occurrences(self._root, self._data, "var"):
            if keyword.type == "var" and (path := self._path_to(keyword)):
                # In `for (var a of b)` and in broken code, the names just follow the keyword.
                is_whole = path[-1].type == "variable_declaration"
                names = path[-1] if is_whole else keyword.next_named_sibling
                found.setdefault(_var_scope(path).id, []).append(names)
        return found


def _var_scope(path: list[Node]) -> Node:
    for at in range(len(path) - 1, 0, -1):
        is_namespace = path[at].type == "statement_block" and path[at - 1].type in _NAMESPACES
        if is_namespace or path[at].type in FUNCTIONS:
            return path[at]
    return path[0]


def _lexical_declarations(scope: Node) -> list[Node | None]:
    """Return the nodes that declare names in a scope, apart from those that use `var`."""
    found: list[Node | None]
    if scope.type == "for_in_statement":
        return [field(scope, "left")] if text(field(scope, "kind")) not in ("", "var") else []
    if scope.type in _BLOCKS or scope.type == "ERROR":
        found = list(_statements(scope))
    else:
        own_name = "name" if scope.type in ("function_expression", "generator_function") else ""
        names = ("parameters", "parameter", "initializer", own_name)
        found = [field(scope, name) for name in names if name]
    return [each for each in found if kind(each) != "variable_declaration"]


def _statements(block: Node) -> Iterator[Node]:
    """Yield a block's statements, with those of its cases and of its parts that do not parse."""
    pending = parts(block)[::-1]
    while pending:
        node = pending.pop()
        if node.type in ("switch_case", "switch_default", "ERROR"):
            pending += parts(node)[::-1]
        elif _is_statement(node):
            yield node


def _is_statement(node: Node) -> bool:
    return node.type.endswith(("statement", "declaration", "declarator"))


def _by_name(names: Iterable[Node]) -> dict[str, Node]:
    return {text(node): node for node in reversed(list(names))}


def _bound_by(holders: Iterable[Node | None]) -> Iterator[Node]:
    pending = list(holders)[::-1]
    while pending:
        if not (node := pending.pop()):
            continue
        if node.type in _NAMES:
            yield node
        elif node.type in _LISTS:
            pending += reversed(parts(node))
        elif node.type == "import_specifier":
            pending.append(field(node, "alias") or field(node, "name"))
        elif node.type in _INNER:
            pending.append(field(node, _INNER[node.type]))


def _is_target(reference: Node) -> bool:
    parent = reference.parent
    if kind(parent) in PATTERNS or kind(parent) == "variable_declarator":
        return field(parent, "value") != reference or kind(parent) == "pair_pattern"
    is_write = kind(parent).endswith("assignment_expression") or kind(parent) == "for_in_statement"
    return is_write and field(parent, "left") == reference
