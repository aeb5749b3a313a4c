"""Follows a function's `**kwargs` to where it is used."""

import ast
from collections import defaultdict

from ..parse.expressions import FunctionNode, chain_of, last_name, string_of
from .model import Forward, KwargsFlow

_KEYED_METHODS = {"get", "pop", "setdefault"}


def read_kwargs_flow(function: FunctionNode, nodes: list[ast.AST]) -> KwargsFlow | None:
    """Summarise what a function does with `**kwargs`. `nodes` is everything in its body."""
    if function.args.kwarg is None:
        return None
    name = function.args.kwarg.arg
    unexplained: set[ast.AST | None] = {
        node for node in nodes if isinstance(node, ast.Name) and node.id == name
    }
    read, calls, rejects_rest = [], [], False
    for node in nodes if unexplained else ():
        use: ast.expr | None = None
        match node:
            case ast.Call(ast.Attribute(ast.Name() as use, method), [key, *_]) if (
                use in unexplained and method in _KEYED_METHODS and string_of(key)
            ):
                read.append(string_of(key) or "")
            case ast.Subscript(ast.Name() as use, ast.Constant(str(word))) | ast.Compare(
                ast.Constant(str(word)), [ast.In() | ast.NotIn()], [ast.Name() as use]
            ) if use in unexplained:
                read.append(word)
            case ast.Call():
                flow = [each.value for each in node.keywords if each.arg is None]
                use = next((each for each in flow if each in unexplained), None)
                calls += [node] if use else []
            case ast.UnaryOp(ast.Not(), use):
                pass
            case ast.If(test) | ast.For(iter=test) if _is_any_left(test, name):
                raises = isinstance(node.body[-1], ast.Raise)
                if raises:
                    unexplained -= {each for part in node.body for each in ast.walk(part)}
                if raises or isinstance(node, ast.If):
                    unexplained -= set(ast.walk(test))
                rejects_rest |= raises and node in function.body
            case _:
                use = None
        unexplained.discard(use)
    if _always_runs(calls, function):
        unexplained -= _harmless_uses(nodes)
    forwards = [_forward(call.func, function, nodes) for call in calls]
    escapes = bool(unexplained) or not all(forward.callee for forward in forwards)
    distinct = tuple(dict.fromkeys(forwards))
    return KwargsFlow(tuple(dict.fromkeys(read)), distinct, rejects_rest, escapes)


def _always_runs(calls: list[ast.Call], function: FunctionNode) -> bool:
    return any(getattr(statement, "value", None) in calls for statement in function.body)


def _harmless_uses(nodes: list[ast.AST]) -> set[ast.AST]:
    """Return the uses that store, copy or update a dictionary, and so remove no key."""
    uses: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Assign([ast.Attribute()], use) | ast.Attribute(use, "copy" | "update"):
                uses.add(use)
    return uses


def _is_any_left(test: ast.expr, name: str) -> bool:
    match test:
        case ast.Name(found) | ast.Call(ast.Name("len"), [ast.Name(found)]):
            return found == name
        case ast.Compare(left, [ast.Gt() | ast.NotEq()], [ast.Constant(0)]):
            return _is_any_left(left, name)
    return False


def _forward(callee: ast.expr, function: FunctionNode, nodes: list[ast.AST]) -> Forward:
    """Spell the callee in terms of the module's names, seeing through one local variable."""
    chain = chain_of(callee)
    positional = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    parameters = positional + [each.arg for each in function.args.kwonlyargs]
    if not chain or (chain[0] in {"self", "cls"} and positional[:1] == [chain[0]]):
        return Forward(chain)
    values = local_values(nodes).get(chain[0], [])
    if not values and chain[0] not in parameters:
        return Forward(chain)
    value = values[0] if len(values) == 1 else None
    if isinstance(value, ast.BoolOp) and last_name(value.values[0]) == chain[0]:
        value = value.values[-1]
    start = chain_of(value)
    if not start or start[0] in parameters[1:] or start[0] in local_values(nodes):
        return Forward(())
    return Forward(start + chain[1:], chain[0] if chain[0] in parameters else None)


def local_values(nodes: list[ast.AST]) -> dict[str, list[ast.expr | None]]:
    """Map each local name to its values; None for one that is no plain expression."""
    plain: dict[ast.AST | None, ast.expr | None] = {}
    values: dict[str, list[ast.expr | None]] = defaultdict(list)
    for node in nodes:
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
                plain[target] = value
            case ast.withitem(value, target):
                plain[target] = value
            case ast.Name(name, ast.Store()):
                values[name].append(plain.get(node))
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                values[name].append(None)
            case ast.arg(name):
                values[name].append(None)
            case ast.alias(name, alias):
                values[alias or name.partition(".")[0]].append(None)
    return values
