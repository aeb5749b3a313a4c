"""Finds a literal index or key that a literal collection does not have."""

import ast

from sayso.code.facts.certain_failures import CertainFailure
from sayso.core.spelling import did_you_mean
from ...parse.usage import Usage

_COLLECTIONS = (ast.List, ast.Tuple, ast.Dict, ast.Constant)


def absent_item(node: ast.Subscript, usage: Usage) -> CertainFailure | None:
    match node.slice:
        case ast.Constant(int() | str() as wanted):
            key: int | str = wanted
        case ast.UnaryOp(ast.USub(), ast.Constant(int(wanted))):
            key = -wanted
        case _:
            return None
    if not isinstance(node.ctx, ast.Load):
        return None
    value: ast.expr | None = node.value
    name = "the literal"
    if isinstance(node.value, ast.Name):
        value, name = usage.scopes.only_value(node.value), f"`{node.value.id}`"
        if not isinstance(value, _COLLECTIONS) or not _is_only_read(node.value.id, usage):
            return None
    place = usage.program.locate(node)
    match value:
        case ast.Dict(keys) if all(isinstance(each, ast.Constant) for each in keys):
            present = [getattr(each, "value", None) for each in keys]
            if key in present:
                return None
            listed = ", ".join(map(repr, present[:8])) + ", …" * (len(present) > 8)
            near = did_you_mean(str(key), [each for each in present if isinstance(each, str)])
            proof = f"its keys are {listed}, and nothing adds one" if present else "it stays empty"
            hint = near.lstrip("; ").replace("did", "Did", 1) or None
            return CertainFailure("index", f"{name} has no key {key!r}", place, proof, hint)
        case ast.List(items) | ast.Tuple(items):
            size = -1 if any(isinstance(each, ast.Starred) for each in items) else len(items)
        case ast.Constant(str() | bytes() as text):
            size = len(text)
        case _:
            return None
    if size < 0 or isinstance(key, str) or -size <= key < size:
        return None
    hint = f"The last index is {size - 1}." if size else None
    proof = f"its length is {size}, and nothing changes that"
    return CertainFailure("index", f"index {key} is out of range for {name}", place, proof, hint)


def _is_only_read(name: str, usage: Usage) -> bool:
    """Whether no use of the name can change the collection, or guard the look-up."""
    for read in _reads(name, usage):
        match usage.index.parent(read):
            case ast.Subscript(value, ctx=ast.Load()) if value is read:
                continue
            case ast.Call(ast.Name("print")) | ast.For() | ast.FormattedValue():
                continue
            case _:
                return False
    # An import may fill a module's registry, and these reach a name without spelling it.
    return not any(_reads(each, usage) for each in ("globals", "locals", "vars", "exec", "eval"))


def _reads(name: str, usage: Usage) -> list[ast.Name]:
    return [each for each in usage.uses_of(name) if isinstance(each.ctx, ast.Load)]
