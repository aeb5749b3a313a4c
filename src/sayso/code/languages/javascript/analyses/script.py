"""One parsed source, with the look-ups that its checks share. Each is built when first needed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ast_grep_py import SgNode, SgRoot

from sayso.code.analyses.source import is_test_code
from sayso.code.languages.javascript.analyses import nodes
from sayso.code.languages.javascript.analyses.taint.variables import Variables
from sayso.code.languages.javascript.parse.parsing import with_comments_closed
from sayso.code.languages.javascript.parse.sources import Source
from sayso.core.report import Location


class Script:
    def __init__(self, source: Source, prompt: str) -> None:
        self._source = source
        self.prompt = prompt
        self.file = source.file
        self.in_answer = source.kind == "answer"
        self.lines = [line.text for line in source.lines]
        self.text = "\n".join(self.lines)
        self.is_test = is_test_code(source.file, self.text)
        # The plain grammar has no JSX, and the one with JSX has no `<T>value`.
        has_tags = source.suffix == "tsx" or (self.in_answer and "</" in self.text)
        grammar = ("tsx" if has_tags else "typescript") if source.is_typescript else "javascript"
        closed = with_comments_closed(self.text.encode(errors="replace"))
        self.root = SgRoot(closed.decode(), grammar).root()

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.root)

    @cached_property
    def calls_by_name(self) -> dict[str, list[SgNode]]:
        calls = defaultdict(list)
        for call in nodes.all_of(self.root, "call_expression", "new_expression"):
            calls[nodes.last_name(nodes.callee(call))].append(call)
        return calls

    def calls_named(self, names: Iterable[str]) -> Iterator[SgNode]:
        for name in names:
            yield from self.calls_by_name.get(name, ())

    def function_called(self, call: SgNode) -> SgNode | None:
        """The script's own function, if the name can stand for no other."""
        callee = nodes.callee(call)
        if callee.kind() == "identifier":
            declared = self.variables.only_declaration(callee)
            given = declared.source if declared and not declared.path else None
            is_parameter = declared and declared.position is not None
            return given if given and given.kind() in nodes.FUNCTIONS and not is_parameter else None
        if nodes.text_of(callee, "object") != "this":
            return None
        body = next((each for each in call.ancestors() if each.kind() == "class_body"), None)
        methods = (each for each in nodes.parts(body) if each.kind() == "method_definition")
        name = nodes.last_name(callee)
        return next((each for each in methods if nodes.text_of(each, "name") == name), None)

    def calls_to(self, function: SgNode) -> list[SgNode]:
        name = nodes.text_of(nodes.name_of(function))
        named = self.calls_by_name.get(name, ()) if name else ()
        return [call for call in named if self.function_called(call) == function]

    def span(self, line: int, column: int, end_line: int, end_column: int) -> Location:
        """Cut at the end of its first line. Lines count from 1, columns from 0."""
        return self._source.locate(line - 1, column, end_column if end_line == line else None)

    def locate(self, node: SgNode) -> Location:
        (row, column), (end_row, end_column) = nodes.start(node), nodes.end(node)
        return self.span(row + 1, column, end_row + 1, end_column)
