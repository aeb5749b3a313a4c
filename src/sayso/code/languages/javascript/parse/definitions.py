"""Finds the places where code defines a member of some name, with the members beside it."""

import re
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from .functions import parameters_of
from .syntax import (
    CLASSES,
    FUNCTIONS,
    LITERALS,
    ancestors,
    callee_name,
    field,
    key_of,
    kind,
    occurrences,
    parts,
    text,
)

_REGISTERS = re.compile(
    r"(?i)define|decorate|virtual|method|static|extend|register|mixin|plugin|assign|getter|access"
    r"|^_*def$|^add|^set$|^use$|^_*export|install|alias|macro|helper|expose|provide|stub|spy|mock"
)
_CLASS_MEMBERS = ("method_definition", "field_definition", "public_field_definition")
_DATA = LITERALS | {"object", "array", "undefined"}
_DESCRIPTOR = re.compile(r"\b(?:value|get)\b")
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_LIST_OF_WORDS = re.compile(r"[\w$\s,|\\]+")
_MAX_DEFINITIONS = 400


class Definition(Struct, frozen=True, array_like=True):
    how: Literal["member", "prototype", "assigned", "key", "listed", "string"]
    """In a class; on a prototype; set on some object; in a literal; among other names; alone."""
    owner: str
    """The class or the variable, where it has a name."""
    siblings: frozenset[str]
    static: bool = False
    may_be_called: bool = True
    registered: bool = False
    """It is handed to a function that, by its name, adds members."""
    inherits: bool = False
    """Its class extends another."""


def definitions(root: Node, data: bytes, name: str) -> list[Definition]:
    reader = _Reader(data)
    found: dict[Definition, None] = {}
    for node in occurrences(root, data, name):
        if len(found) < _MAX_DEFINITIONS and (definition := reader.read(node, name)):
            found[definition] = None
    return list(found)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._siblings: dict[object, frozenset[str]] = {}

    def read(self, node: Node, name: str) -> Definition | None:
        if node.type == "string_fragment" and node.parent:
            if text(node) != name:
                return _in_list_of_words(text(node), node.parent)
            node = node.parent
        if not (parent := node.parent):
            return None
        if node.type == "shorthand_property_identifier":
            return self._key(parent, None)
        if _is_exported(node, parent):
            return Definition("key", "exports", frozenset())
        if parent.type == "pair" and field(parent, "key") == node and parent.parent:
            return self._key(parent.parent, field(parent, "value"))
        if parent.type in _CLASS_MEMBERS and node == _name_of(parent) and parent.parent:
            if parent.parent.type == "object":
                return self._key(parent.parent, None)
            return self._member(parent.parent, _is_static(parent), field(parent, "value"))
        is_member = parent.type in ("member_expression", "subscript_expression")
        if is_member and node != field(parent, "object") and node.type != "identifier":
            return self._assigned(parent)
        if node.type in ("string", "template_string"):
            return self._string(parent)
        return None

    def _member(self, body: Node, static: bool, value: Node | None) -> Definition:
        if (key := (body.id, static)) not in self._siblings:
            members = (each for each in parts(body) if _is_static(each) == static)
            self._siblings[key] = frozenset(key_of(_name_of(each)) for each in members)
        inherits = any(each.type == "class_heritage" for each in parts(body.parent))
        owner = _given_name(body.parent)
        callable_ = kind(value) not in _DATA
        return Definition("member", owner, self._siblings[key], static, callable_, False, inherits)

    def _key(self, literal: Node, value: Node | None) -> Definition:
        if literal.id not in self._siblings:
            keys = (field(each, "key") or field(each, "name") or each for each in parts(literal))
            names = frozenset(key_of(key) for key in keys if key.type != "spread_element")
            self._siblings[literal.id] = names
        owner = _given_name(literal)
        if kind(literal.parent) == "arguments" and (first := parts(literal.parent)[0]) != literal:
            owner = text(first)[:80]  # As in `Object.assign(Owner.prototype, {...})`.
        # A descriptor is an object, and may stand for a method.
        may_be_called = kind(value) not in _DATA or bool(_DESCRIPTOR.search(text(value)[:200]))
        return Definition(
            "prototype" if owner.endswith(".prototype") else "key",
            _last_name(owner),
            self._siblings[literal.id],
            may_be_called=may_be_called,
            registered=_is_registered(literal),
        )

    def _assigned(self, target: Node) -> Definition | None:
        assignment = target.parent
        if not kind(assignment).endswith("assignment_expression"):
            return None
        if field(assignment, "left") != target or not (receiver := field(target, "object")):
            return None
        value, owner = field(assignment, "right"), text(receiver)[:80]
        if receiver.type == "this":
            for above in ancestors(target):
                if above.type == "class_body":
                    return self._member(above, False, value)
                if above.type in FUNCTIONS - {"arrow_function", "method_definition"}:
                    made_by = _given_name(above).partition(".prototype")[0]
                    if made_by[:1].isupper():
                        owner = f"{made_by}.prototype"
                    break
        return self._on(owner, target, kind(value) not in _DATA, registered=False)

    def _on(self, owner: str, place: Node, is_callable: bool, registered: bool) -> Definition:
        key = (owner, *(span := _span_of_parameter(owner, place) or (0, len(self._data))))
        if key not in self._siblings and owner != "this":
            pattern = re.compile(re.escape(owner.encode()) + rb"\.([\w$]+)\s*+=(?![=>])")
            self._siblings[key] = frozenset(
                found[1].decode()
                for found in pattern.finditer(self._data, *span)
                if not self._data[max(0, found.start() - 1) : found.start()].isalnum()
            )
        on_prototype = owner.endswith(".prototype")
        return Definition(
            "prototype" if on_prototype else "assigned",
            _last_name(owner),
            self._siblings.get(key, frozenset()),
            static=not on_prototype and _last_name(owner)[:1].isupper(),
            may_be_called=is_callable,
            registered=registered,
        )

    def _string(self, around: Node) -> Definition | None:
        if around.type == "array":
            names = frozenset(key_of(each) for each in parts(around) if each.type == "string")
            return Definition("listed", "", names, registered=_is_registered(around))
        if around.type == "arguments":
            callee, first = callee_name(around.parent), parts(around)[0]
            if "define" in callee.lower() and first.type != "string":
                return self._on(text(first)[:80], around, True, registered=True)
            return Definition("string", "", frozenset(), registered=bool(_REGISTERS.search(callee)))
        return Definition("string", "", frozenset()) if around.type == "pair" else None


def _span_of_parameter(name: str, place: Node) -> tuple[int, int] | None:
    """Return the span of the function that has this parameter, which limits the search."""
    for above in ancestors(place):
        if above.type in FUNCTIONS and name in map(text, parameters_of(above)):
            return above.start_byte, above.end_byte
    return None


def _in_list_of_words(value: str, string: Node) -> Definition | None:
    """Read a name in a list of words, as in `"sum mean".split(" ")`."""
    is_split = any(
        above.type == "member_expression" and text(field(above, "property")) == "split"
        for above in list(ancestors(string))[:30]
    )
    if not is_split or not _LIST_OF_WORDS.fullmatch(value):
        return None
    return Definition("listed", "", frozenset(_WORD.findall(value)))


def _is_exported(name: Node, parent: Node) -> bool:
    if parent.type in ("export_specifier", "namespace_export"):
        return True
    declaration = parent.parent if parent.type == "variable_declarator" else parent
    is_export = kind(declaration and declaration.parent) == "export_statement"
    return is_export and field(parent, "name") == name


def _is_registered(node: Node) -> bool:
    for above in ancestors(node):
        if above.type in FUNCTIONS or above.type.endswith("statement"):
            break
        if above.type == "arguments" and _REGISTERS.search(callee_name(above.parent)):
            return True
    return False


def _given_name(node: Node | None) -> str:
    """Return the name of a class, function or object, or of what it is assigned to."""
    if not node:
        return ""
    holder = node.parent
    if kind(holder) == "assignment_expression" and ".prototype" in text(field(holder, "left")):
        return text(field(holder, "left"))[:80]
    if node.type in CLASSES | FUNCTIONS and (name := field(node, "name")):
        return text(name)
    is_named = kind(holder) in ("variable_declarator", "assignment_expression")
    return text(field(holder, "name") or field(holder, "left"))[:80] if is_named else ""


def _last_name(owner: str) -> str:
    return owner.removesuffix(".prototype").rpartition(".")[2]


def _name_of(member: Node) -> Node | None:
    return field(member, "name") or field(member, "property")


def _is_static(member: Node) -> bool:
    return any(child.type in ("static", "static get") for child in member.children[:3])
