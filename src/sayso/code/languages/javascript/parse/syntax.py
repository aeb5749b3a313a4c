"""Syntax trees, and small questions about their nodes."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from sayso.code.languages.javascript.parse.deadline import check_deadline

FUNCTIONS = frozenset(
    {
        "function_declaration",
        "function_expression",
        "generator_function",
        "generator_function_declaration",
        "arrow_function",
        "method_definition",
    }
)
CALLS = frozenset({"call_expression", "new_expression"})
CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
LITERALS = frozenset({"string", "template_string", "number", "true", "false", "null", "regex"})
WRAPPERS = frozenset({"parenthesized_expression", "non_null_expression"})
TRANSPARENT = WRAPPERS | {"await_expression", "as_expression", "satisfies_expression"}
"""These pass on the data of what they wrap, though not always its type."""

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def kind(node: Node | None) -> str:
    return node.type if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        check_deadline()
        yield (node := parent)


def unwrapped(node: Node, wrappers: frozenset[str] = WRAPPERS) -> Node:
    while node.type in wrappers and (inner := parts(node)):
        node = inner[0]
    return node


def wrapped(node: Node) -> Node:
    """The node with the parentheses around it."""
    while (parent := node.parent) and parent.type in WRAPPERS:
        node = parent
    return node


def string_value(node: Node | None) -> str | None:
    """The text of a string with no substitutions, as it is written."""
    if not node or node.type not in ("string", "template_string"):
        return None
    return None if "${" in (value := text(node)[1:-1]) else value


def key_of(node: Node | None) -> str:
    """The name that a key spells, whether or not it is quoted."""
    return string_value(node) or text(node)


def last_name(node: Node | None) -> str:
    """Return `c` for `a.b.c` or `c`."""
    if kind(node) == "member_expression":
        return text(field(node, "property"))
    return text(node) if kind(node) in ("identifier", "this") else ""


def callee_of(call: Node) -> Node:
    """Return what a call or a `new` calls. Any other node is returned unwrapped."""
    return unwrapped(field(call, "function") or field(call, "constructor") or call, TRANSPARENT)


def callee_name(call: Node | None) -> str:
    """Return `c` for `a.b.c(...)`."""
    return last_name(callee_of(call)) if call and call.type in CALLS else ""


def arguments_of(call: Node) -> list[Node]:
    """Return a call's arguments. A tagged template has none: its tag gets the values apart."""
    listed = field(call, "arguments")
    return parts(listed) if kind(listed) == "arguments" else []


def occurrences(root: Node, data: bytes, word: str) -> Iterator[Node]:
    """The smallest node at each place where a whole word stands, outside comments."""
    return matches(root, data, _whole(word))


def matches(root: Node, data: bytes, pattern: re.Pattern[bytes]) -> Iterator[Node]:
    """A search of the text and a descent from it are far quicker than a walk of the tree."""
    for found in pattern.finditer(data):
        start = found.start()
        if start and data[start] in _WORD_BYTES and data[start - 1] in _WORD_BYTES:
            continue
        node = root.descendant_for_byte_range(*found.span())
        if node and node.type != "comment":
            yield node


def mentions(data: bytes, word: str) -> bool:
    return any(
        not found.start() or data[found.start() - 1] not in _WORD_BYTES
        for found in _whole(word).finditer(data)
    )


@lru_cache(maxsize=512)
def _whole(word: str) -> re.Pattern[bytes]:
    # A look-behind at the start would turn off the fast search for a literal.
    return re.compile(re.escape(word.encode()) + rb"(?![\w$])")
