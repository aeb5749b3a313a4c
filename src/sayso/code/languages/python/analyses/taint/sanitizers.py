"""Finds sanitizers: tests of a value's content before its use. Their strength is not checked."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from ...parse.expressions import last_name, own_statements
from ..module import Module

_LAST_LINE = 1 << 30
_VALIDATES = re.compile(
    r"(?i)valid|check(?!_(?:output|call))|verify|assert|ensure|allow|safe|ip_address"
)
_PREDICATE = re.compile(
    r"(?i)^_?is(?!instance|file|dir)|match|search|contains|has_|subset|superset"
)


class Sanitizers:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._lines: dict[ast.AST, dict[str, list[range]]] = {}

    def is_sanitized(self, use: ast.expr) -> bool:
        """Whether a test of the same expression, in the same function, covers this use."""
        scope = self._module.frame_of(use)
        if scope not in self._lines:
            self._lines[scope] = defaultdict(list)
            for node in _own_nodes(scope):
                for subject, lines in _validations_in(node):
                    self._lines[scope][ast.unparse(subject)].append(lines)
        tested = self._lines[scope]
        return bool(tested) and any(use.lineno in each for each in tested.get(ast.unparse(use), ()))


def _own_nodes(scope: ast.AST) -> list[ast.AST]:
    nodes = list(ast.iter_child_nodes(scope))
    for node in nodes:
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            nodes += ast.iter_child_nodes(node)
    return nodes


def _validations_in(node: ast.AST) -> Iterator[tuple[ast.expr, range]]:
    """Yield what a statement tests, and the lines on which the test holds."""
    if not isinstance(node, ast.stmt | ast.expr):
        return
    onwards = range(node.lineno, _LAST_LINE)
    yield from ((subject, onwards) for subject in _subjects(node))
    if isinstance(node, ast.If):
        yield from _comparisons_in(node)


def _comparisons_in(node: ast.If) -> Iterator[tuple[ast.expr, range]]:
    branch = range(node.lineno, (node.body[-1].end_lineno or 0) + 1)
    afterwards = range((node.end_lineno or 0) + 1, _LAST_LINE)
    for inner in ast.walk(node.test):
        match inner:
            case ast.Compare(left, [ast.Eq()], [ast.Constant()]):
                subject = _unnormalised(left)
                yield subject, branch
                if _rejects(node.orelse, subject):
                    yield subject, afterwards
            case ast.Compare(left, [ast.NotEq()], [ast.Constant(value)]) if value:
                if _rejects(node.body, subject := _unnormalised(left)):
                    yield subject, range(branch.stop, _LAST_LINE)


def _rejects(branch: list[ast.stmt], subject: ast.expr) -> bool:
    """Whether the branch for all other values leaves, or replaces the value."""
    for statement in own_statements(branch):
        match statement:
            case ast.Return() | ast.Raise() | ast.Continue():
                return statement is branch[-1] or isinstance(branch[-1], ast.If)
            case ast.Expr(ast.Call() as call) if last_name(call) in ("abort", "exit"):
                return True
            case ast.Assign([ast.Name(name)]) if name == last_name(subject):
                return True
    return False


def _subjects(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the expressions whose content a statement tests."""
    match node:
        case ast.Expr(ast.Call(args=arguments) as call) if _VALIDATES.search(last_name(call)):
            yield from arguments
        case ast.Assign(value=ast.Call(args=arguments) as call) if "match" in last_name(call):
            yield from arguments
        case ast.Call(ast.Name("int" | "float" | "UUID" | "set"), [subject]) | ast.Match(subject):
            yield _unnormalised(subject)
        case ast.Subscript(ast.Name(table), key) if table.isupper():
            yield key
        case ast.For(target, items, [ast.If() as first, *_]):
            if set(map(ast.unparse, _subjects(first))) & set(map(last_name, ast.walk(target))):
                yield _unnormalised(items)
        case ast.ListComp(_, loops) | ast.GeneratorExp(_, loops) | ast.SetComp(_, loops):
            for test in (each for loop in loops for each in loop.ifs):
                yield from _subjects(ast.Assert(test))
        case ast.If(test) | ast.IfExp(test) | ast.Assert(test) | ast.While(test):
            for inner in ast.walk(test):
                yield from map(_unnormalised, _tested_by(inner))


def _tested_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            # `"id" in data` asks for a key; `";" in text` looks for a character.
            is_key = isinstance(left, ast.Constant) and str(left.value).isidentifier()
            is_exit = isinstance(right, ast.Tuple | ast.List | ast.Set) and any(
                getattr(item, "value", None) in ("quit", "exit") for item in right.elts
            )
            return [] if is_key or is_exit else [left, right]
        case ast.Call(ast.Attribute(receiver, method), []) if method.startswith("is"):
            return [receiver]
        case ast.Call(args=arguments) if any(
            each.search(last_name(node)) for each in (_VALIDATES, _PREDICATE)
        ):
            return arguments
        case ast.comprehension(iter=items):
            return [items]
    return []


def _unnormalised(node: ast.expr) -> ast.expr:
    match node:
        case ast.Call(
            ast.Attribute(receiver, "lower" | "upper" | "strip" | "replace" | "keys" | "items")
        ):
            return _unnormalised(receiver)
    return node
