"""Which declared types have a member, and which types extend which."""

import re
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct
from tree_sitter import Node

from ..parse.syntax import CLASSES, field, key_of, kind, matches, parts, text

_KEYWORDS = re.compile(rb"(?:interface|class|namespace|module|type)(?= ++[\w$\"'])")
_OWNERS = CLASSES | {"interface_declaration", "type_alias_declaration", "internal_module", "module"}
_HERITAGE = ("class_heritage", "extends_clause", "extends_type_clause", "implements_clause")
_CONTAINERS = """export_statement export_clause ambient_declaration expression_statement
    lexical_declaration variable_declaration intersection_type object_type""".split()


class DeclarationIndex(Struct):
    """The members and the bases of the types in some files, by their names."""

    owners: dict[str, set[str]] = {}
    """By member."""
    bases: dict[str, set[str]] = {}

    def add(self, root: Node, data: bytes) -> None:
        for keyword in matches(root, data, _KEYWORDS):
            owner = keyword.parent
            if not owner or owner.type not in _OWNERS or not (name := field(owner, "name")):
                continue
            label = key_of(name).removeprefix("node:")
            for member in _members(field(owner, "body") or field(owner, "value")):
                self.owners.setdefault(member, set()).add(label)
            self.bases.setdefault(label, set()).update(_bases(owner))


def with_supertypes(names: Iterable[str], indexes: Collection[DeclarationIndex]) -> set[str]:
    """Return the types and all that they extend."""
    found, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += (base for index in indexes for base in index.bases.get(name, ()))
    return found


def subtype_has(member: str, types: Collection[str], indexes: Collection[DeclarationIndex]) -> bool:
    """Whether a value of one of the types may be of a subtype that has the member."""
    owners = {owner for index in indexes for owner in index.owners.get(member, ())}
    if not owners:
        return False
    # A subtype may have it from another of its bases, as DOM elements do.
    subtypes = {name for index in indexes for name, bases in index.bases.items() if bases & owners}
    above = (with_supertypes([name], indexes) - {name} for name in owners | subtypes)
    return any(each.intersection(types) for each in above)


def _members(body: Node | None) -> Iterator[str]:
    pending = parts(body)
    while pending:
        node = pending.pop()
        if node.type in _CONTAINERS:
            pending += parts(node)
        elif name := field(node, "alias") or field(node, "name") or field(node, "property"):
            yield key_of(name)


def _bases(owner: Node) -> Iterator[str]:
    value = field(owner, "value")
    pending = [each for each in parts(owner) if each.type in _HERITAGE]
    pending += [value] if value and value.type == "intersection_type" else []
    while pending:
        node = pending.pop()
        if node.type in (*_HERITAGE, "intersection_type"):
            pending += parts(node)
        elif node.type not in ("type_arguments", "object_type"):
            named = field(node, "name") if kind(node) == "generic_type" else node
            yield text(named)[-100:].rpartition(".")[2]
