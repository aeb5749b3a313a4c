"""Sanitizers: tests of a value's content before its use. How good a test is, is not checked."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from sayso.code.analyses.taint.engine import Position
from ...parse.syntax import (
    FUNCTIONS,
    TRANSPARENT,
    ancestors,
    arguments_of,
    callee_name,
    callee_of,
    field,
    last_name,
    parts,
    text,
    unwrapped,
)
from ..script import Script

_VALIDATES = re.compile(
    r"(?i)valid|check|verify|assert|ensure|allow|safe|^(?:match|test|number|parseInt)$"
)
_ASKS = re.compile(r"^(?:is(?!Array)\w+|has\w*|includes|indexOf|every|some|contains)$")
_TESTS = "for_in_statement if_statement ternary_expression switch_statement call_expression".split()


class Sanitizers:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._spans: dict[Node, dict[str, list[tuple[Position, Position]]]] = {}

    def applies_to(self, use: Node) -> bool:
        """Whether an enclosing function tests the same expression before this use."""
        scopes = [x for x in ancestors(use) if x.type in FUNCTIONS] or [self._script.module.root]
        spans = (span for scope in scopes for span in self._of(scope, use))
        return any(start < use.start_point < end for start, end in spans)

    def _of(self, scope: Node, use: Node) -> list[tuple[Position, Position]]:
        if scope not in self._spans:
            self._spans[scope] = defaultdict(list)
            for subject, within in _tested_in(self._script, scope):
                span = subject.start_point, within.end_point
                self._spans[scope][text(subject)].append(span)
        return self._spans[scope].get(text(use), [])


def _tested_in(script: Script, scope: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each expression that is tested, and the node to whose end the test holds."""
    for node in script.find(*_TESTS, within=scope):
        if condition := field(node, "condition"):
            for inner in script.find("call_expression", "subscript_expression", within=condition):
                yield from ((subject, scope) for subject in _subjects(inner))
            for inner in script.find("binary_expression", within=condition):
                yield from _compared(inner, node, scope)
        elif items := field(node, "right"):
            each = text(field(node, "left"))
            body = field(node, "body")
            if body and any(text(subject) == each for subject in _in_conditions(script, body)):
                yield from ((subject, scope) for subject in arguments_of(items) or [items])
        elif value := field(node, "value"):
            yield unwrapped(value, TRANSPARENT), scope
        elif _VALIDATES.search(callee_name(node)):
            yield from ((subject, scope) for subject in _subjects(node))


def _in_conditions(script: Script, body: Node) -> Iterator[Node]:
    for statement in parts(body):
        if condition := field(statement, "condition"):
            for call in script.find("call_expression", within=condition):
                yield from _subjects(call)


def _compared(test: Node, choice: Node, scope: Node) -> Iterator[tuple[Node, Node]]:
    left, right = field(test, "left"), field(test, "right")
    operator = text(field(test, "operator"))
    if left and operator == "in":
        yield left, scope
    if not left or not right or right.type != "string" or len(text(right)) == 2:
        return
    branch, otherwise = field(choice, "consequence"), field(choice, "alternative")
    if operator in ("==", "===") and branch:
        yield left, scope if _rejects(otherwise, left) else branch
    elif operator in ("!=", "!==") and _rejects(branch, left):
        yield left, scope


def _rejects(branch: Node | None, subject: Node) -> bool:
    """Whether the branch for all other values exits, or replaces the value."""
    pattern = rf"\b(?:return|throw|continue)\b|\b{re.escape(text(subject))} = "
    return bool(re.search(pattern, text(branch)))


def _subjects(node: Node) -> list[Node]:
    if node.type == "subscript_expression":
        return parts(node)[1:]
    callee = callee_of(node)
    name, receiver = last_name(callee), field(callee, "object")
    if not _VALIDATES.search(name) and not _ASKS.match(name):
        return []
    is_about_receiver = name in ("match", "includes", "indexOf", "every", "some")
    return [*arguments_of(node), *([receiver] if receiver and is_about_receiver else [])]
