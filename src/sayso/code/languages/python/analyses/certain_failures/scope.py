"""What is certain about the names of one program."""

import ast
import re
from collections import defaultdict
from functools import cached_property

from sayso.code.languages.python.parse.ast_index import AstIndex
from sayso.code.languages.python.parse.program import Program
from sayso.core.report import Location

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.Module)
_ADMITS_IT = re.compile(r"#.*(?:Error\b|(?i:raise|infinite|forever|endless))")
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?/|test_[^/]*$)|_test\.py$")
_EXPECTS = re.compile("raises|suppress|warns", re.IGNORECASE)


class Scope:
    def __init__(self, program: Program, guards: AstIndex) -> None:
        self.program = program
        self.guards = guards

    @cached_property
    def _names(self) -> tuple[dict[str, list[ast.AST]], dict[str, list[ast.Name]]]:
        bindings: dict[str, list[ast.AST]] = defaultdict(list)
        reads: dict[str, list[ast.Name]] = defaultdict(list)
        for node in self.guards.nodes:
            if isinstance(node, ast.Name):
                (reads if isinstance(node.ctx, ast.Load) else bindings)[node.id].append(node)
            elif isinstance(node, ast.alias):
                bindings[node.asname or node.name.partition(".")[0]].append(node)
            elif isinstance(node, ast.arg):
                bindings[node.arg].append(node)
            elif isinstance(name := getattr(node, "name", getattr(node, "rest", None)), str):
                bindings[name].append(node)
        return bindings, reads

    def bindings(self, name: str) -> list[ast.AST]:
        """Everywhere in the program, whatever the scope."""
        return self._names[0].get(name, [])

    def reads(self, name: str) -> list[ast.Name]:
        return self._names[1].get(name, [])

    def owner(self, node: ast.AST) -> ast.AST:
        return next(up for up, _ in self.guards.ancestry(node) if isinstance(up, _SCOPES))

    def only_value(self, name: ast.Name) -> ast.expr | None:
        """What the name holds, if one plain assignment in its own scope is all that binds it."""
        if len(bound := self.bindings(name.id)) != 1 or self.bindings("*"):
            return None
        match self.guards.parent(bound[0]):
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if (
                target is bound[0]
            ):
                return value if self.owner(target) is self.owner(name) else None
        return None

    def is_meant_to_fail(self, node: ast.AST, location: Location) -> bool:
        if _ADMITS_IT.search(location.snippet) or _TEST_FILE.search(location.file or ""):
            return True
        for parent, child in self.guards.ancestry(node):
            if isinstance(parent, ast.Try) and parent.handlers and child in parent.body:
                return True
            if isinstance(parent, ast.With) and _EXPECTS.search(ast.dump(parent.items[0])):
                return True
        return False
