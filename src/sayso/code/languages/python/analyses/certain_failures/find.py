"""Runs every check for a certain failure on a program."""

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any

from sayso.code.facts.certain_failures import CertainFailure
from sayso.core.report import Location
from ...parse.usage import Usage
from .allocations import huge_allocation
from .endless import endless_loop, endless_recursion
from .indexes import absent_item

_CHECKS: dict[type, Callable[[Any, Usage], CertainFailure | None]] = {
    ast.Subscript: absent_item,
    ast.While: endless_loop,
    ast.FunctionDef: endless_recursion,
    ast.BinOp: huge_allocation,
    ast.Call: huge_allocation,
    ast.ListComp: huge_allocation,
}
_SAYS_IT_FAILS = re.compile(r"#.*(?:Error\b|(?i:raise|infinite|forever|endless))")
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?/|test_[^/]*$)|_test\.py$")
_EXPECTS = re.compile("raises|suppress|warns", re.IGNORECASE)


def certain_failures(usage: Usage) -> Iterator[CertainFailure]:
    for node in usage.index.nodes:
        found = check(node, usage) if (check := _CHECKS.get(type(node))) else None
        if found and not _is_meant_to_fail(node, usage, found.location):
            yield found


def _is_meant_to_fail(node: ast.AST, usage: Usage, location: Location) -> bool:
    if _SAYS_IT_FAILS.search(location.snippet) or _TEST_FILE.search(location.file or ""):
        return True
    return any(
        (isinstance(parent, ast.Try) and parent.handlers and child in parent.body)
        or (isinstance(parent, ast.With) and _EXPECTS.search(ast.dump(parent.items[0])))
        for parent, child in usage.index.ancestry(node)
    )
