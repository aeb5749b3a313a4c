"""Finds an allocation whose size is written out, and that hardly any machine could make."""

import ast
import math

from sayso.code.facts.certain_failures import CertainFailure
from ...parse.usage import Usage

_GIGABYTE = 10**9
_MAX_BYTES = 64 * _GIGABYTE
_POINTER = 8
_ARRAYS = frozenset({"zeros", "ones", "empty", "full"})
_HUGE = 10**30


def huge_allocation(node: ast.expr, usage: Usage) -> CertainFailure | None:
    size = _bytes(node, usage)
    if size < _MAX_BYTES:
        return None
    # Only the outermost of nested allocations is reported.
    if isinstance(parent := usage.index.parent(node), ast.expr) and _bytes(parent, usage) >= size:
        return None
    return CertainFailure(
        "allocation",
        f"this needs at least {min(size, _HUGE) // _GIGABYTE:,} GB of memory",
        usage.program.locate(node),
        "its size is fixed in the program's text",
        "Use a generator, a sparse structure or a smaller size.",
    )


def _bytes(node: ast.expr, usage: Usage) -> int:
    match node:
        case ast.BinOp(
            ast.List() | ast.Tuple() | ast.Constant(str() | bytes()) as unit, ast.Mult(), times
        ) | ast.BinOp(
            times, ast.Mult(), ast.List() | ast.Tuple() | ast.Constant(str() | bytes()) as unit
        ):
            each = len(unit.value) if isinstance(unit, ast.Constant) else _POINTER * len(unit.elts)  # type: ignore[arg-type]
            return each * _number(times, usage)
        case ast.Call(ast.Name("bytes" | "bytearray"), [count]):
            return _number(count, usage)
        case ast.Call(ast.Name("list" | "tuple" | "set"), [items]):
            return _POINTER * _length(items, usage)
        case ast.ListComp(item, loops) if not any(loop.ifs for loop in loops):
            count_of_items = math.prod(_length(loop.iter, usage) for loop in loops)
            return count_of_items and count_of_items * (_POINTER + _bytes(item, usage))
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), name), [shape, *rest], keywords):
            sides = shape.elts if isinstance(shape, ast.Tuple | ast.List) else [shape]
            width = 1 if rest or keywords else 8
            return width * math.prod(_number(n, usage) for n in sides) if name in _ARRAYS else 0
    return 0


def _length(node: ast.expr, usage: Usage) -> int:
    match node:
        case ast.Call(ast.Name("range"), [stop]):
            return _number(stop, usage)
        case ast.Call(ast.Name("range"), [ast.Constant(int(start)), stop]):
            return max(0, _number(stop, usage) - start)
    return 0


def _number(node: ast.expr | None, usage: Usage, depth: int = 0) -> int:
    """Evaluate arithmetic on literals; 0 if the value is not certain."""
    match node:
        case _ if depth > 8:
            return 0
        case ast.Constant(int(value)):
            return min(value, _HUGE)
        case ast.Call(ast.Name("int"), [ast.Constant(float(real))]):
            return int(min(real, _HUGE))
        case ast.Name():
            return _number(usage.scopes.only_value(node), usage, depth + 1)
        case ast.BinOp(left, operator, right):
            a, b = _number(left, usage, depth + 1), _number(right, usage, depth + 1)
            results = {
                ast.Mult: a * b,
                ast.Add: a + b,
                ast.Pow: a ** min(b, 100),
                ast.LShift: a << min(b, 100),
            }
            return min(results.get(type(operator), 0), _HUGE) if a and b else 0
    return 0
