"""Reads which operating systems a stub says a name exists on."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable

PLATFORMS = {"linux": "Linux", "darwin": "macOS", "win32": "Windows"}


def limited_names(
    body: list[ast.stmt], names_in: Callable[[ast.stmt], Iterable[str]]
) -> dict[str, tuple[str, ...]]:
    """Return the names that some platform lacks, each with the platforms that have it."""
    available: dict[str, set[str]] = defaultdict(set)

    def read(block: list[ast.stmt], platforms: set[str]) -> None:
        for statement in block:
            if isinstance(statement, ast.If):
                holds = {each: _holds(statement.test, each) for each in platforms}
                read(statement.body, {each for each in platforms if holds[each] is not False})
                read(statement.orelse, {each for each in platforms if holds[each] is not True})
            else:
                for name in names_in(statement):
                    available[name] |= platforms

    read(body, set(PLATFORMS))
    return {
        name: tuple(label for each, label in PLATFORMS.items() if each in found)
        for name, found in available.items()
        if 0 < len(found) < len(PLATFORMS)
    }


def _holds(test: ast.expr, platform: str) -> bool | None:
    match test:
        case ast.Compare(ast.Attribute(_, "platform"), [op], [ast.Constant(str(named))]):
            return (named == platform) == isinstance(op, ast.Eq)
        case ast.BoolOp(op, values):
            return three_valued(op, [_holds(value, platform) for value in values])
    return None


def three_valued(op: ast.boolop, results: list[bool | None]) -> bool | None:
    """Apply `and` or `or` to results, of which None is not known."""
    decisive = isinstance(op, ast.Or)
    return decisive if decisive in results else None if None in results else not decisive
