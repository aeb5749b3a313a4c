"""Which assignments can have given a variable its value."""

import ast
from collections import defaultdict
from collections.abc import Mapping

from sayso.code.languages.python.parse.ast_index import AstIndex

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_MAX_BINDINGS = 50

Scope = ast.AST | None


class Flow:
    def __init__(self, bindings: Mapping[str, list[ast.AST]], guards: AstIndex) -> None:
        self._bindings = bindings
        self._guards = guards
        self._by_scope: dict[str, dict[Scope, list[ast.AST]]] = {}

    def values(self, use: ast.Name) -> list[ast.expr]:
        """What the variable may hold here; empty unless only plain assignments can have set it."""
        bindings = self.bindings_seen_by(use)
        if len(bindings) > _MAX_BINDINGS:
            return []
        if len(bindings) > 1 and self._scope_of(use) in self._by_scope[use.id]:
            bindings = self._reaching(use, bindings)
        statements = [self._guards.parent(each) for each in bindings]
        plain = [each for each in statements if isinstance(each, ast.Assign)]
        # In a snippet, a variable that is used before any assignment is the asker's own.
        is_set = any(each.lineno <= use.lineno for each in plain)
        return [each.value for each in plain] if is_set and len(plain) == len(bindings) else []

    def bindings_seen_by(self, use: ast.Name) -> list[ast.AST]:
        """Those of the use's own function if it has any, and otherwise all."""
        bindings = self._bindings.get(use.id, [])
        if len(bindings) < 2:
            return bindings
        if use.id not in self._by_scope:
            scopes = self._by_scope[use.id] = defaultdict(list)
            for each in () if use.id in self._guards.shared_names else bindings:
                scopes[self._scope_of(each)].append(each)
        return self._by_scope[use.id].get(self._scope_of(use), bindings)

    def _reaching(self, use: ast.Name, local: list[ast.AST]) -> list[ast.AST]:
        statements = {each: self._guards.parent(each) for each in local}
        assignments = {each for each in statements.values() if isinstance(each, ast.Assign)}
        first, last, own = 0, 0, None
        for parent, child in self._guards.ancestry(use):
            own = own or (parent if isinstance(parent, ast.stmt) else None)
            # An earlier assignment in an enclosing block always runs, and hides those before it.
            certain = [each.lineno for each in assignments if self._precedes(each, child, parent)]
            if certain or isinstance(parent, _SCOPES):
                first = max(certain, default=0)
                break
            if isinstance(parent, _LOOPS):
                last = parent.end_lineno or 0
        end = last or (own and own.end_lineno) or use.lineno
        return [
            each
            for each, statement in statements.items()
            if first <= getattr(each, "lineno", first) <= end
            and (last or statement is not own or statement not in assignments)
        ]

    def _precedes(self, statement: ast.stmt, child: ast.AST, parent: ast.AST) -> bool:
        if self._guards.parent(statement) is not parent or not isinstance(child, ast.stmt):
            return False
        blocks = (getattr(parent, field, ()) for field in ("body", "orelse", "finalbody"))
        is_earlier = statement.lineno < child.lineno
        return is_earlier and any(statement in block and child in block for block in blocks)

    def _scope_of(self, node: ast.AST) -> Scope:
        outer = (each for each, _ in self._guards.ancestry(node))
        return next((each for each in outer if isinstance(each, _SCOPES)), None)
