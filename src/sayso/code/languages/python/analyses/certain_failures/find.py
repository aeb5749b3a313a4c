"""Looks for every form in a program."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from sayso.code.facts.certain_failures import CertainFailure
from sayso.code.languages.python.analyses.certain_failures.allocations import huge_allocation
from sayso.code.languages.python.analyses.certain_failures.endless import (
    endless_loop,
    endless_recursion,
)
from sayso.code.languages.python.analyses.certain_failures.indexes import absent_item
from sayso.code.languages.python.analyses.certain_failures.scope import Scope
from sayso.code.languages.python.parse.ast_index import AstIndex
from sayso.code.languages.python.parse.program import Program

_FORMS: dict[type, Callable[[Any, Scope], CertainFailure | None]] = {
    ast.Subscript: absent_item,
    ast.While: endless_loop,
    ast.FunctionDef: endless_recursion,
    ast.BinOp: huge_allocation,
    ast.Call: huge_allocation,
    ast.ListComp: huge_allocation,
}


def certain_failures(program: Program, guards: AstIndex) -> Iterator[CertainFailure]:
    scope = Scope(program, guards)
    for node in guards.nodes:
        form = _FORMS.get(type(node))
        if (
            form
            and (found := form(node, scope))
            and not scope.is_meant_to_fail(node, found.location)
        ):
            yield found
