"""One module with the indexes that its analyses share. Each is built when first needed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter

from tree_sitter import Node

from sayso.code.analyses.source import is_test_code
from sayso.core.report import Location
from ..parse.deadline import check_deadline
from ..parse.functions import function_name
from ..parse.module import Module
from ..parse.syntax import (
    FUNCTIONS,
    ancestors,
    callee_name,
    callee_of,
    field,
    last_name,
    parts,
    text,
)
from .variables import Variables

_START = attrgetter("start_byte")


class Script:
    """Its searches check the deadline at each result, which bounds every loop over one."""

    def __init__(self, module: Module, prompt: str) -> None:
        self.module = module
        self.prompt = prompt
        self.file = module.source.file
        self.in_answer = module.in_answer
        self.text = module.text
        self.lines = [line.text for line in module.source.lines]
        self.is_test = is_test_code(self.file, self.text)
        self.locate = module.locate
        self.variables = Variables(module.scopes)

    def find(self, *kinds: str, within: Node | None = None) -> Iterator[Node]:
        """Yield the nodes of these types in source order, an outer one before those inside it."""
        found: list[Node] = []
        for nodes in (self._nodes_by_kind.get(each, []) for each in kinds):
            if within:
                first = bisect_left(nodes, within.start_byte, key=_START)
                inside = nodes[first : bisect_left(nodes, within.end_byte, key=_START)]
                found += (each for each in inside if each.end_byte <= within.end_byte)
            else:
                found += nodes
        if len(kinds) > 1:
            found.sort(key=lambda node: (node.start_byte, -node.end_byte))
        return _before_deadline(found)

    @cached_property
    def calls_by_name(self) -> dict[str, list[Node]]:
        calls = defaultdict(list)
        for call in self.find("call_expression", "new_expression"):
            calls[callee_name(call)].append(call)
        return calls

    def calls_named(self, names: Iterable[str]) -> Iterator[Node]:
        return _before_deadline(call for name in names for call in self.calls_by_name.get(name, ()))

    def function_called(self, call: Node) -> Node | None:
        """Return the module's own function that a call runs, if it can be no other."""
        callee = callee_of(call)
        if callee.type == "identifier":
            return self.variables.function_named(callee)
        if text(field(callee, "object")) != "this":
            return None
        body = next((each for each in ancestors(call) if each.type == "class_body"), None)
        methods = (each for each in parts(body) if each.type in FUNCTIONS)
        name = last_name(callee)
        return next((each for each in methods if text(field(each, "name")) == name), None)

    def calls_to(self, function: Node) -> list[Node]:
        named = self.calls_named(filter(None, [text(function_name(function))]))
        return [call for call in named if self.function_called(call) == function]

    def span(self, line: int, column: int, end_line: int, end_column: int) -> Location:
        """Locate a span, cut at the end of its first line. Lines count from 1, columns from 0."""
        return self.module.source.locate(line - 1, column, end_column if end_line == line else None)

    @cached_property
    def _nodes_by_kind(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        pending = [self.module.root]
        while pending:
            node = pending.pop()
            found[node.type].append(node)
            if node.child_count:
                pending += node.named_children[::-1]
        return found


def _before_deadline(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        check_deadline()
        yield node
