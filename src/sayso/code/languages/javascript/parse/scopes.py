"""Which declaration an identifier refers to."""

from collections.abc import Iterator

from tree_sitter import Node

from sayso.code.languages.javascript.parse.syntax import (
    FUNCTIONS,
    field,
    kind,
    occurrences,
    parts,
    text,
)

_BLOCKS = frozenset({"program", "statement_block", "switch_case", "switch_default"})
_SCOPES = _BLOCKS | FUNCTIONS | {"for_statement", "for_in_statement", "catch_clause"}
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")
_USES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_LISTS = frozenset(
    {
        "lexical_declaration",
        "variable_declaration",
        "formal_parameters",
        "object_pattern",
        "array_pattern",
        "rest_pattern",
        "import_statement",
        "import_clause",
        "named_imports",
        "namespace_import",
        "import_require_clause",
        "ambient_declaration",
    }
)
_INNER = {
    "variable_declarator": "name",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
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

    def declaration(self, identifier: Node) -> Node | None:
        """The identifier that binds this one. None for a global, or a `var` in an inner block."""
        name = text(identifier)
        for scope in reversed(self._path_to(identifier)):
            if scope.type in _SCOPES and (found := self.names_in(scope).get(name)):
                return found
        return None

    def _path_to(self, node: Node) -> list[Node]:
        """From the root down: going up is quadratic, as each parent takes a new descent."""
        path, step = [], self._root
        while step != node and (child := step.child_with_descendant(node)):
            path.append(step)
            step = child
        return path

    def references(self, binding: Node) -> list[Node]:
        name = text(binding)
        if name not in self._references:
            grouped = self._references[name] = {}
            for node in occurrences(self._root, self._data, name):
                if node.type in _USES and (bound := self.declaration(node)) and bound != node:
                    grouped.setdefault(bound.id, []).append(node)
        return self._references[name].get(binding.id, [])

    def is_reassigned(self, binding: Node) -> bool:
        declarator = binding.parent
        if kind(declarator) == "variable_declarator" and declarator and declarator.parent:
            keyword = declarator.parent.child(0)
            if kind(keyword) == "const":
                return False
        return any(map(_is_target, self.references(binding)))

    def names_in(self, scope: Node) -> dict[str, Node]:
        if scope.id not in self._names:
            self._names[scope.id] = {text(node): node for node in reversed(list(_declared(scope)))}
        return self._names[scope.id]


def _declared(scope: Node) -> Iterator[Node]:
    if scope.type in _BLOCKS:
        holders: list[Node | None] = [each for each in parts(scope) if each.type not in _NAMES]
    elif scope.type == "for_in_statement":
        holders = [field(scope, "left")] if field(scope, "kind") else []
    else:
        own_name = "name" if scope.type in ("function_expression", "generator_function") else ""
        names = ("parameters", "parameter", "initializer", own_name)
        holders = [field(scope, name) for name in names if name]
    pending = list(reversed(holders))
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
    is_assignment = kind(parent).endswith("assignment_expression")
    return (is_assignment or kind(parent) == "for_in_statement") and (
        field(parent, "left") == reference
    )
