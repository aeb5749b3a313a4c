"""Checks whether a call would mean the same to another function."""

import ast

from ..symbols.entities import Entity, Instance, ModuleRef
from ..symbols.last_definition import positional_names
from ..symbols.signatures import arity_problem, functions_called, is_bound, rejection_of


def fits(call: ast.AST | None, callee: Entity, former: tuple[str, ...] | None = None) -> bool:
    """Whether the call fits `callee`. `former` has the positional parameters it was written for."""
    if not isinstance(call, ast.Call):
        return True
    if isinstance(callee, ModuleRef):
        return False
    functions = functions_called(callee)
    keywords = [each.arg for each in call.keywords if each.arg]
    if any(rejection_of(each, keyword, keywords) for each in functions for keyword in keywords):
        return False
    given = len(call.args)
    is_starred = any(isinstance(each, ast.Starred) for each in call.args)
    if not is_starred and len(keywords) == len(call.keywords):
        for function in functions:
            problems = (
                arity_problem(each, is_bound(function, each), given, keywords)
                for each in function.variants
            )
            if all(problems):
                return False
    current = None if isinstance(callee, Instance) else positional_names(callee)
    if former is None or current is None or "*" in former[: given or 1] or "*" in current[:1]:
        return True
    if given == 1 and not is_starred:
        return former[:1] == current[:1] or not set(former[:1]) & set(current)
    reach = len(former) if is_starred else given
    return former[:reach] == current[:reach]
