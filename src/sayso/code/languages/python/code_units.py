"""Splits a program into its functions, for matching against criteria."""

import ast
from collections.abc import Iterator

from sayso.code.analyses.source import is_test_code
from sayso.code.criteria.code_units import CodeUnit, grouped_units
from .parse.literals import literals
from .parse.program import Program


def units_of(program: Program) -> Iterator[CodeUnit]:
    text = "\n".join(program.lines)
    if is_test_code(program.file, text):
        return
    characters = list(text)
    for comment in (each for each in literals(text) if not each.quote):
        characters[comment.start : comment.end] = " " * (comment.end - comment.start)
    lines = "".join(characters).split("\n")
    owners: list[tuple[str, int]] = [("", 0)] * len(lines)
    for node in ast.walk(program.tree):
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            first, last = node.lineno - 1, node.end_lineno or node.lineno
            lines[first:last] = [""] * (last - first)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = min(each.lineno for each in (node, *node.decorator_list)) - 1
            last = node.end_lineno or node.lineno
            if not owners[first][0]:  # An inner function is a part of the outer one.
                owners[first:last] = [(node.name, first)] * (last - first)
    lines = ["" if at.quoted else line for line, at in zip(lines, program.origins, strict=True)]
    yield from grouped_units(lines, owners, lambda row, a, b: program.span(row + 1, a, row + 1, b))
