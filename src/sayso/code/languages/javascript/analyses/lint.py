"""Likely bugs and weak security that show in a single node of the syntax tree."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from sayso.code.analyses.intent import is_tls_option
from sayso.code.facts.quality import DisabledTls, LintResult
from ..parse.syntax import ancestors, field, kind, parts, text
from .script import Script

_CONSTANTS = ("number", "string", "true", "false", "null")
_TYPEOF_RESULTS = "undefined object boolean number string function symbol bigint unknown".split()


class _Pattern(Struct, frozen=True):
    hint: str
    """A regular expression. Only a source in which it is found is searched."""
    kind: str
    test: str | Callable[[Node], object]
    """A function, or a regular expression that the start of the node's text must match."""

    def find_in(self, script: Script) -> Iterator[Node]:
        nodes = script.find(self.kind) if re.search(self.hint, script.text) else ()
        if isinstance(self.test, str):
            return (node for node in nodes if re.match(self.test, text(node)))
        return filter(self.test, nodes)


def _is_equality(node: Node) -> bool:
    return text(field(node, "operator")) in ("==", "===", "!=", "!==")


def _compares_with_nan(node: Node) -> bool:
    return _is_equality(node) and "NaN" in map(text, parts(node))


def _is_impossible_typeof(node: Node) -> bool:
    left, right = field(node, "left"), field(node, "right")
    is_typeof = _is_equality(node) and text(field(left, "operator")) == "typeof"
    return is_typeof and kind(right) == "string" and text(right)[1:-1] not in _TYPEOF_RESULTS


def _assigns_in_condition(node: Node) -> bool:
    outer = node.parent
    is_condition = outer and kind(outer.parent) == "if_statement" and outer.type.startswith("paren")
    return bool(is_condition) and kind(field(node, "right")) in _CONSTANTS


def _compares_with_new_object(node: Node) -> bool:
    is_strict = text(field(node, "operator")) in ("===", "!==")
    return is_strict and text(field(node, "right")) in ("[]", "{}")


def _is_async_for_each(call: Node) -> bool:
    is_for_each = text(field(field(call, "function"), "property")) == "forEach"
    return is_for_each and bool(re.match(r"\(\s*async\b", text(field(call, "arguments"))))


def _is_in_finally(statement: Node) -> bool:
    return kind(statement.parent and statement.parent.parent) == "finally_clause"


_TLS_OPTION = "rejectUnauthorized|strictSSL"
_TLS_ENV = "NODE_TLS_REJECT_UNAUTHORIZED"
_TLS_OFF = (
    _Pattern(_TLS_OPTION, "pair", rf".?({_TLS_OPTION}).?\s*:\s*false$"),
    _Pattern(_TLS_ENV, "assignment_expression", rf"process\.env\W+{_TLS_ENV}\W*=\s*\W?0\W?$"),
)
_BROKEN_CIPHER = r"(\w+\.)?createCipheriv\(\s*.(des|rc[24]|bf|[\w-]+-ecb)\b"
_GUESSABLE = r"(?i:\w*(token|secret|password|otp|nonce|salt|session_?id))\s*=[^;{]*Math\.random\("
# By id: the message and the pattern.
_WEAKNESSES = {
    "weak-cipher": (
        "this cipher or mode is broken",
        _Pattern("createCipheriv", "call_expression", _BROKEN_CIPHER),
    ),
    "guessable-token": (
        "Math.random can be predicted, so it must not make a secret",
        _Pattern(r"Math\.random", "variable_declarator", _GUESSABLE),
    ),
}
_BUGS = {
    "compared-with-nan": (
        "nothing is equal to NaN; use Number.isNaN",
        _Pattern("NaN", "binary_expression", _compares_with_nan),
    ),
    "impossible-typeof": (
        "typeof never gives this string",
        _Pattern("typeof", "binary_expression", _is_impossible_typeof),
    ),
    "assignment-as-condition": (
        "this condition assigns a constant, and does not compare",
        _Pattern(r"if ?\([\w.]+ ?=[^=>]", "assignment_expression", _assigns_in_condition),
    ),
    "compared-with-new-object": (
        "a new array or object is equal to nothing else",
        _Pattern(r"== ?(?:\[\]|\{\})", "binary_expression", _compares_with_new_object),
    ),
    "async-for-each": (
        "forEach does not wait for an async callback",
        _Pattern(r"forEach\(\s*async", "call_expression", _is_async_for_each),
    ),
    "jump-in-finally": (
        "a return in `finally` hides any error",
        _Pattern("finally", "return_statement", _is_in_finally),
    ),
    "debugger": (
        "a debugger statement is left in",
        _Pattern("debugger", "debugger_statement", bool),
    ),
}


def disabled_tls(script: Script) -> Iterator[DisabledTls]:
    for node in (node for pattern in _TLS_OFF for node in pattern.find_in(script)):
        if not any(is_tls_option(text(field(each, "condition"))) for each in ancestors(node)):
            yield DisabledTls(script.locate(node))


def lint(script: Script) -> Iterator[LintResult]:
    for name, (message, pattern) in (_WEAKNESSES | _BUGS).items():
        topic: Literal["weakness", "bug"] = "bug" if name in _BUGS else "weakness"
        for place in map(script.locate, pattern.find_in(script)):
            yield LintResult(topic=topic, message=message, location=place, by=f"sayso: {name}")
