"""Whether a script tests a value's content before it uses it. How well, we do not judge."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ast_grep_py import SgNode

from sayso.code.analyses.taint.engine import Position
from sayso.code.languages.javascript.analyses import nodes

_VALIDATES = re.compile(
    r"(?i)valid|check|verify|assert|ensure|allow|safe|^(?:match|test|number|parseInt)$"
)
_ASKS = re.compile(r"^(?:is(?!Array)\w+|has\w*|includes|indexOf|every|some|contains)$")
_TESTS = (
    "for_in_statement",
    "if_statement",
    "ternary_expression",
    "switch_statement",
    "call_expression",
)


class Checks:
    def __init__(self, root: SgNode) -> None:
        self._root = root
        self._spans: dict[SgNode, dict[str, list[tuple[Position, Position]]]] = {}

    def cover(self, use: SgNode) -> bool:
        functions = [each for each in use.ancestors() if each.kind() in nodes.FUNCTIONS]
        spans = (span for scope in functions or [self._root] for span in self._of(scope, use))
        return any(start < nodes.start(use) < end for start, end in spans)

    def _of(self, scope: SgNode, use: SgNode) -> list[tuple[Position, Position]]:
        if scope not in self._spans:
            self._spans[scope] = defaultdict(list)
            for subject, within in _tested_in(scope):
                span = nodes.start(subject), nodes.end(within)
                self._spans[scope][subject.text()].append(span)
        return self._spans[scope].get(use.text(), [])


def _tested_in(scope: SgNode) -> Iterator[tuple[SgNode, SgNode]]:
    """Each expression that is tested, and the node to whose end the test holds."""
    for node in nodes.all_of(scope, *_TESTS):
        if condition := node.field("condition"):
            for inner in nodes.all_of(condition, "call_expression", "subscript_expression"):
                yield from ((subject, scope) for subject in _subjects(inner))
            for inner in nodes.all_of(condition, "binary_expression"):
                yield from _compared(inner, node, scope)
        elif items := node.field("right"):
            each = nodes.text_of(node, "left")
            body = node.field("body")
            if body and any(subject.text() == each for subject in _in_conditions(body)):
                yield from ((subject, scope) for subject in nodes.arguments(items) or [items])
        elif value := node.field("value"):
            yield nodes.unwrapped(value), scope
        elif _VALIDATES.search(nodes.last_name(nodes.callee(node))):
            yield from ((subject, scope) for subject in _subjects(node))


def _in_conditions(body: SgNode) -> Iterator[SgNode]:
    for statement in nodes.parts(body):
        if condition := statement.field("condition"):
            for call in nodes.all_of(condition, "call_expression"):
                yield from _subjects(call)


def _compared(test: SgNode, choice: SgNode, scope: SgNode) -> Iterator[tuple[SgNode, SgNode]]:
    left, right = test.field("left"), test.field("right")
    operator = nodes.text_of(test, "operator")
    if left and operator == "in":
        yield left, scope
    if not left or not right or right.kind() != "string" or len(right.text()) == 2:
        return
    branch, otherwise = choice.field("consequence"), choice.field("alternative")
    if operator in ("==", "===") and branch:
        yield left, scope if _turns_away(otherwise, left) else branch
    elif operator in ("!=", "!==") and _turns_away(branch, left):
        yield left, scope


def _turns_away(branch: SgNode | None, subject: SgNode) -> bool:
    """Whether the branch for all other values leaves, or replaces the value."""
    pattern = rf"\b(?:return|throw|continue)\b|\b{re.escape(subject.text())} = "
    return bool(re.search(pattern, nodes.text_of(branch)))


def _subjects(node: SgNode) -> list[SgNode]:
    if node.kind() == "subscript_expression":
        return nodes.parts(node)[1:]
    callee = nodes.callee(node)
    name, receiver = nodes.last_name(callee), callee.field("object")
    if not _VALIDATES.search(name) and not _ASKS.match(name):
        return []
    is_about_receiver = name in ("match", "includes", "indexOf", "every", "some")
    return [*nodes.arguments(node), *([receiver] if receiver and is_about_receiver else [])]
