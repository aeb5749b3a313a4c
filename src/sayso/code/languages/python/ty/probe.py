"""A program rewritten so that ty can be asked about it.

A language server describes only what has a name under the cursor, so `f(x).y` becomes
`(_sayso := f(x)).y`. Text is only inserted, and never a line, so positions map back.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable

from ..parse.program import Position, Program

MARKER = "_sayso"
_UNDECIDED = f'__import__("{MARKER}").{MARKER}'
# Checked code cannot switch its own check off. Replacements keep their length.
_SUPPRESSIONS = re.compile(r"\b(?:ty|type):(?=\s*ignore)|\bno_type_check\b")


class Probe:
    def __init__(self, program: Program, asked: Iterable[ast.expr]) -> None:
        self.program = program
        self._insertions: dict[int, list[tuple[int, str]]] = defaultdict(list)
        if program.kind != "file":
            self._keep_later_blocks_reachable()
        anchors = {node: self._anchor(node) for node in asked}
        for insertions in self._insertions.values():
            insertions.sort(key=lambda insertion: insertion[0])
        self.positions = {node: self._moved(*anchor) for node, anchor in anchors.items()}
        """Where to ask for the type of each expression."""
        text = "\n".join(self._line(number) for number in range(1, len(program.lines) + 1))
        self.text = _SUPPRESSIONS.sub(_disable, text)

    def original(self, line: int, column: int) -> tuple[Position, bool]:
        """Map a position back to the program, and say whether it lies in inserted text."""
        for at, text in self._insertions.get(line, ()):
            if column <= at:
                break
            if column < at + len(text):
                return (line, at), True
            column -= len(text)
        return (line, column), False

    def _keep_later_blocks_reachable(self) -> None:
        # ty is silent on code that cannot be reached, but each block or cell stands alone.
        for statement in self.program.tree.body:
            if isinstance(statement, ast.While):
                self._insert(self.program.start_of(statement.test), f"{_UNDECIDED} and ")
            elif _may_end_program(statement) and statement.col_offset == 0:
                self._insert(self.program.start_of(statement), f"if {_UNDECIDED}: ")

    def _anchor(self, node: ast.expr) -> tuple[Position, int | None]:
        if isinstance(node, ast.Name | ast.Attribute):
            line, column = self.program.end_of(node)
            return ((line, column - 1), None)
        start = self.program.start_of(node)
        order = len(self._insertions[start[0]])
        bare = isinstance(node, ast.Yield | ast.YieldFrom | ast.NamedExpr)
        self._insert(start, f"({MARKER}:=" + "(" * bare)
        self._insert(self.program.end_of(node), ")" * (1 + bare))
        return start, sum(
            len(text) for at, text in self._insertions[start[0]][:order] if at == start[1]
        )

    def _moved(self, position: Position, into_insertion: int | None) -> Position:
        line, column = position
        insertions = self._insertions.get(line, ())
        if into_insertion is None:
            return line, column + sum(len(text) for at, text in insertions if at <= column)
        before = sum(len(text) for at, text in insertions if at < column)
        return line, column + before + into_insertion + 2

    def _insert(self, position: Position, text: str) -> None:
        self._insertions[position[0]].append((position[1], text))

    def _line(self, number: int) -> str:
        line = self.program.lines[number - 1]
        for at, text in reversed(self._insertions.get(number, ())):
            line = line[:at] + text + line[at:]
        return line


def _may_end_program(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        callee = statement.value.func
        return getattr(callee, "attr", getattr(callee, "id", "")) in {"exit", "quit", "abort"}
    return isinstance(statement, ast.Return | ast.Raise | ast.Assert | ast.Break | ast.Continue)


def _disable(suppression: re.Match[str]) -> str:
    # `final` marks a function as harmlessly, and is found in the same module.
    return (
        suppression[0][:-1] + " "
        if suppression[0].endswith(":")
        else "final".ljust(len(suppression[0]))
    )
