"""A module's imports: statements, `require` and `import()`."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from .scopes import Scopes
from .syntax import (
    FUNCTIONS,
    ancestors,
    field,
    key_of,
    kind,
    matches,
    parts,
    string_value,
    text,
    wrapped,
)

Style = Literal["import", "require", "dynamic"]

_OPENINGS = re.compile(rb"(?:import|require|export(?=\s*+(?:type\b|[*{])))(?![\w$])")
_BRANCHES = "if_statement ternary_expression switch_case catch_clause binary_expression".split()
_MAY_FAIL = re.compile(r"throws|rejects|toThrow|raises")


class Named(Struct, frozen=True):
    name: str
    node: Node
    local: Node | None
    """The variable that it is bound to."""
    type_only: bool = False


class Import(Struct, kw_only=True, eq=False):
    specifier: str
    node: Node
    """The specifier's string."""
    style: Style
    named: list[Named] = []
    whole: Node | None = None
    """The variable that holds the module itself."""
    value: Node | None = None
    """For a call, the expression that gives the module."""
    type_only: bool = False
    optional: bool = False
    """The code is ready for it to fail, or reaches it only on some condition."""

    @property
    def is_for_effect(self) -> bool:
        if self.value:
            return kind(self.value.parent) == "expression_statement"
        return kind(self.node.parent) == "import_statement" and not (self.named or self.whole)


def imports_of(root: Node, data: bytes, scopes: Scopes) -> list[Import]:
    found = []
    for word in matches(root, data, _OPENINGS):
        parent = word.parent
        if parent and parent.type == "import":
            word, parent = parent, parent.parent
        if not parent:
            continue
        if word.type in ("import", "export") and parent.type.endswith("port_statement"):
            found.append(_statement(parent))
        elif parent.type == "call_expression" and field(parent, "function") == word:
            bound = scopes.declaration(word) if word.type == "identifier" else None
            if not bound or kind(bound.parent) == "variable_declarator":  # From createRequire.
                found.append(_call(parent, "require" if word.type == "identifier" else "dynamic"))
    return [each for each in found if each]


def _statement(statement: Node) -> Import | None:
    clauses = {child.type: child for child in statement.children}
    required = clauses.get("import_require_clause")
    source = field(required or statement, "source")
    if not source or not (specifier := string_value(source)):
        return None
    style: Style = "require" if required else "import"
    found = Import(specifier=specifier, node=source, style=style, type_only="type" in clauses)
    exported = filter(None, [clauses.get("export_clause")])
    for clause in (*parts(clauses.get("import_clause")), *exported):
        if clause.type == "identifier":
            found.named.append(Named("default", clause, clause, found.type_only))
        elif clause.type == "namespace_import":
            found.whole = next(iter(parts(clause)), None)
        else:
            found.named += _specifiers(clause, found.type_only)
    if required:
        found.whole = parts(required)[0]
    if found.named and all(each.type_only for each in found.named):
        found.type_only = True
    return found


def _specifiers(clause: Node, type_only: bool) -> Iterator[Named]:
    for each in parts(clause):
        if name := field(each, "name"):
            local = (field(each, "alias") or name) if each.type == "import_specifier" else None
            yield Named(key_of(name), name, local, type_only or kind(each.child(0)) == "type")


def _call(call: Node, style: Style) -> Import | None:
    arguments = parts(field(call, "arguments"))
    if not arguments or not (specifier := string_value(arguments[0])):
        return None
    found = Import(specifier=specifier, node=arguments[0], style=style, optional=_is_optional(call))
    found.type_only = any(above.type.startswith("type_") for above in ancestors(call))
    value = wrapped(call)
    if style == "dynamic":
        if not value.parent or value.parent.type != "await_expression":
            return found
        value = wrapped(value.parent)
    found.value = value
    target = field(value.parent, "name") if kind(value.parent) == "variable_declarator" else None
    if kind(target) == "identifier":
        found.whole = target
    elif target and target.type == "object_pattern":
        found.named += destructured(target)
    return found


def destructured(pattern: Node) -> Iterator[Named]:
    """Yield the names that a pattern takes, except those that have a default."""
    for each in parts(pattern):
        key, value = field(each, "key"), field(each, "value")
        if each.type == "shorthand_property_identifier_pattern":
            yield Named(text(each), each, each)
        elif key and key.type != "computed_property_name" and kind(value) != "assignment_pattern":
            yield Named(key_of(key), key, value if kind(value) == "identifier" else None)


def _is_optional(call: Node) -> bool:
    below = call
    for above in ancestors(call):
        if above.type in _BRANCHES or (above.type == "try_statement" and field(above, "handler")):
            return True
        if above.type == "member_expression" and text(field(above, "property")) == "catch":
            return True
        if above.type == "call_expression" and below.type == "arguments":
            callee = field(above, "function")
            chain = above.parent if kind(above.parent) == "member_expression" else None
            names = text(field(callee, "property")) + text(field(chain, "property"))
            if _MAY_FAIL.search(names):
                return True
        if above.type in FUNCTIONS and kind(above.parent) != "arguments":
            return False
        below = above
    return False
