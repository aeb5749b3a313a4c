"""One program, with the look-ups that the analyses share. Each is built when first needed."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from sayso.code.analyses.source import is_test_code
from sayso.core.report import Location
from ..parse.expressions import FunctionNode, last_name
from ..parse.literals import literals
from ..parse.usage import Usage
from .ruff import RuffDiagnostic

_ROUTES = {"route", "get", "post", "put", "patch", "delete", "api_route", "websocket"}


class Module:
    def __init__(self, usage: Usage, prompt: str) -> None:
        self.usage = usage
        self.program = usage.program
        self.scopes = usage.scopes
        self.prompt = prompt
        self.parent = usage.index.parent
        self.ancestry = usage.index.ancestry
        self.text = "\n".join(self.program.lines)
        self.is_test = is_test_code(self.program.file, self.text)

    def frame_of(self, node: ast.AST) -> ast.AST:
        """Return the function, lambda or module that runs a node."""
        return self.scopes.scope_of(node).frame.node

    @cached_property
    def functions(self) -> list[FunctionNode]:
        bound = (each.node for found in self.scopes.bindings.values() for each in found)
        return [each for each in bound if isinstance(each, FunctionNode)]

    def function_called(self, call: ast.Call) -> FunctionNode | None:
        """Return the program's own function or method, if only one has the name that is called."""
        defined = self.scopes.bindings.get(last_name(call.func), ())
        if len(defined) != 1 or not isinstance(function := defined[0].node, FunctionNode):
            return None
        owner = self.parent(function)
        if not isinstance(owner, ast.ClassDef):
            return function if isinstance(call.func, ast.Name) else None
        if not isinstance(call.func, ast.Attribute):
            return None
        receiver = call.func.value
        made = self.scopes.values(receiver) if isinstance(receiver, ast.Name) else []
        is_instance = {"self", "cls", owner.name} & {last_name(each) for each in (receiver, *made)}
        return function if is_instance else None

    def calls_to(self, function: FunctionNode) -> list[ast.Call]:
        named = self.calls_by_name.get(function.name, ())
        return [call for call in named if self.function_called(call) is function]

    @cached_property
    def calls_by_name(self) -> dict[str, list[ast.Call]]:
        calls = defaultdict(list)
        for call in self.usage.calls:
            if not isinstance(call.func, ast.Call):
                calls[last_name(call.func)].append(call)
        return calls

    def calls_named(self, names: frozenset[str]) -> Iterator[ast.Call]:
        for name in sorted(names & self.calls_by_name.keys()):
            yield from self.calls_by_name[name]

    def call_at(self, diagnostic: RuffDiagnostic) -> ast.Call | None:
        """Return the innermost call that holds what ruff points at."""
        line, column, end_line, end_column = diagnostic.span
        around = [
            call
            for call in self._calls_by_line.get(line, ())
            if self.usage.start_of(call) <= (line, column)
            and (end_line, end_column) <= self.usage.end_of(call)
        ]
        return around[-1] if around else None  # Calls are listed outermost first.

    @cached_property
    def _calls_by_line(self) -> dict[int, list[ast.Call]]:
        calls = defaultdict(list)
        for call in self.usage.calls:
            for line in range(call.lineno, (call.end_lineno or 0) + 1):
                calls[line].append(call)
        return calls

    def comments_in(self, first: int, last: int) -> list[str]:
        """Return the comments on a statement's lines, and the indented ones that follow it."""
        lines = self.program.lines
        margin = len(lines[first - 1]) - len(lines[first - 1].lstrip())
        while last < len(lines) and lines[last][margin:].lstrip().startswith("#"):
            if not lines[last][margin:][:1].isspace():
                break
            last += 1
        text = "\n".join(lines[first - 1 : last])
        found = literals(text) if "#" in text else ()
        return [text[each.start + 1 : each.end].strip() for each in found if not each.quote]

    def is_in_docstring(self, place: Location) -> bool:
        return (place.cell, place.line) in self._docstring_lines

    @cached_property
    def _docstring_lines(self) -> set[tuple[int | None, int]]:
        return {
            (origin.cell, origin.line)
            for node in self.usage.index.of_type(ast.Expr)
            if isinstance(node.value, ast.Constant)
            for origin in self.program.origins[node.lineno - 1 : node.end_lineno]
        }

    def user_line(self, node: ast.expr | ast.arg) -> int:
        return self.program.origins[node.lineno - 1].line


def route_of(function: ast.AST) -> str | None:
    """Return the path, if the function is a web framework's route handler."""
    for decorator in getattr(function, "decorator_list", ()):
        match decorator:
            case ast.Call(ast.Attribute(attr=verb), [ast.Constant(str(path)), *_]):
                if verb in _ROUTES and path[:1] in ("/", ""):
                    return path
    return None


def argument(call: ast.Call, *keywords: str) -> ast.expr | None:
    """Return the first positional argument, or else the one under any of these keywords."""
    return call.args[0] if call.args else keyword(call, *keywords)


def keyword(call: ast.Call, *names: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg in names), None)
