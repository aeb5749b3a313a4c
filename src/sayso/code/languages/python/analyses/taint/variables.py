"""What a variable may hold at a place."""

import ast
from collections import defaultdict

from sayso.code.analyses.taint.engine import Position, VariableWrite, reaching_definitions
from sayso.code.languages.python.analyses.module import Module

_END = (1 << 30, 0)
_GROWS = frozenset({"append", "extend", "add"})


class Variables:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._bindings: dict[str, dict[ast.AST, list[VariableWrite[ast.AST]]]] = {}

    def values(self, use: ast.Name) -> list[ast.AST]:
        """The parameters, targets, and `+=` or `append` statements that may have set it."""
        for outer, _ in self._module.ancestry(use):
            for loop in getattr(outer, "generators", ()):
                named = [
                    each for each in ast.walk(loop.target) if getattr(each, "id", "") == use.id
                ]
                if named and use not in ast.walk(loop.iter):
                    return named
        by_scope = self._bindings_of(use.id)
        for depth, scope in enumerate(self._module.scopes_of(use)):
            if scope in by_scope:
                return reaching_definitions(
                    by_scope[scope], _END if depth else (use.lineno, use.col_offset)
                )
        return []

    def _bindings_of(self, name: str) -> dict[ast.AST, list[VariableWrite[ast.AST]]]:
        if name not in self._bindings:
            self._bindings[name] = defaultdict(list)
            by_scope = self._bindings[name]
            for node in self._module.usage.bindings.get(name, ()):
                if binding := self._binding(node):
                    by_scope[self._module.scope_of(node)].append(binding)
            for call in self._module.calls_named(_GROWS):
                match call:
                    case ast.Call(ast.Attribute(ast.Name(id=grown)), [_]) if grown == name:
                        statement = self._module.parent(call)
                        if statement and (scope := self._module.scope_of(call)) in by_scope:
                            by_scope[scope].append(VariableWrite(statement, _end(call)))
        return self._bindings[name]

    def _binding(self, node: ast.AST) -> VariableWrite[ast.AST] | None:
        if isinstance(node, ast.arg):
            return VariableWrite(node, (0, 0), _END)
        if not isinstance(node, ast.Name):
            return None
        target: ast.AST = node
        while isinstance(holder := self._module.parent(target), ast.Tuple | ast.List | ast.Starred):
            target = holder
        match holder:
            case ast.AugAssign():
                return VariableWrite(holder, _end(holder), self._block_end(holder))
            case ast.Assign(value=value) | ast.AnnAssign(value=value) if value:
                return VariableWrite(node, _end(holder), self._block_end(holder))
            case ast.For(iter=value) | ast.AsyncFor(iter=value):
                return VariableWrite(node, _end(value), _end(holder))
            case ast.NamedExpr(value=value) | ast.withitem(context_expr=value):
                return VariableWrite(node, _end(value), _END)
        return None

    def _block_end(self, statement: ast.stmt) -> Position:
        owner = self._module.parent(statement)
        for field in ("body", "orelse", "finalbody"):
            block: list[ast.stmt] = getattr(owner, field, [])
            if statement in block:
                # A conversion in a `try` holds after it too, as its handlers turn the input away.
                if isinstance(owner, ast.With | ast.AsyncWith | ast.Try):
                    return self._block_end(owner)
                return _END if isinstance(owner, ast.Module) else _end(block[-1])
        return _END


def _end(node: ast.expr | ast.stmt) -> Position:
    return node.end_lineno or 0, node.end_col_offset or 0
