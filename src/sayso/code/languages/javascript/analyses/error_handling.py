"""Finds errors that nothing handles, and errors that are caught and dropped."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sayso.code.analyses.intent import gives_reason
from sayso.code.facts.quality import Operation, Swallowed, Unhandled
from ..parse.functions import call_taking, enclosing_function
from ..parse.syntax import ancestors, arguments_of, callee_name, callee_of, field, parts, text
from .script import Script

_CAN_FAIL: dict[Operation, tuple[tuple[str, ...], re.Pattern[str]]] = {
    "parsing": (("parse",), re.compile(r"JSON\.parse\((?!\s*(?:JSON\.stringify|['\"`]))")),
    "reading a file": (
        ("readFileSync", "readFile"),
        re.compile(
            r"(?:fs\.)?readFileSync\(|(?:fs\.(?:promises\.)?)?readFile\((?!.*(?:=>|function))", re.S
        ),
    ),
    "a request": (
        ("fetch", "axios", "get", "post", "put", "delete"),
        re.compile(r"(?:fetch|axios(?:\.\w+)?)\("),
    ),
}
_CHECKS_FIRST = re.compile(r"\bthrow\b|existsSync|\.ok\b")
_HANDLES_ERRORS = re.compile(r"\btry\s*\{|\bthrow\b|\.catch\(")
_BEST_EFFORT = re.compile(r"require\(|import\(|\.(?:close|destroy|kill|end|abort|unlink|rm)\w*\(")


def unhandled(script: Script) -> Iterator[Unhandled]:
    """Yield the first unhandled operation of each kind."""
    for operation, (names, shape) in _CAN_FAIL.items():
        for call in sorted(script.calls_named(names), key=lambda call: call.start_byte):
            if shape.match(text(call)) and _is_unhandled(script, call):
                yield Unhandled(operation, text(callee_of(call)), script.locate(call))
                break


def _is_unhandled(script: Script, call: Node) -> bool:
    function = enclosing_function(call)
    if not function and script.in_answer:
        return False  # Loose statements in an answer show a call, and are not the program.
    if _CHECKS_FIRST.search(text(function) if function else script.text) or _is_caught(call):
        return False
    # A library leaves errors to its callers. That is a choice only if it handles them elsewhere.
    return not _HANDLES_ERRORS.search(script.text) or _escapes(script, call, set())


def _is_caught(node: Node) -> bool:
    """Whether a node's errors are caught. A callback counts as part of the call that takes it."""
    for outer in ancestors(node):
        is_tried = outer.type == "try_statement" and node == field(outer, "body")
        is_chained = outer.type == "call_expression" and callee_name(outer) == "catch"
        if is_chained or (is_tried and field(outer, "handler")):
            return True
        node = outer
    return False


def _escapes(script: Script, node: Node, seen: set[Node]) -> bool:
    """Whether an error here gets to the top of the program, or of a route's handler."""
    function = enclosing_function(node)
    if _is_caught(node) or function in seen or len(seen) > 20:
        return False
    if not function:
        return True
    seen.add(function)
    if taker := call_taking(function):
        return text(arguments_of(taker)[0])[1:2] == "/"
    return any(_escapes(script, call, seen) for call in script.calls_to(function))


def swallowed(script: Script) -> Iterator[Swallowed]:
    for handler in script.find("catch_clause"):
        body = field(handler, "body")
        if body and not parts(body):
            is_explained = any(gives_reason(text(each)) for each in body.named_children)
            if not is_explained and not _BEST_EFFORT.search(text(field(handler.parent, "body"))):
                yield Swallowed(script.locate(handler))
