"""Turns changes to a program into edits of the user's text, which may be a Markdown answer."""

import ast
import re
from collections.abc import Iterable

from sayso.core.report import Edit
from ..parse.expressions import first_line
from ..parse.usage import Usage

Edits = tuple[Edit, ...]
Span = tuple[tuple[int, int], tuple[int, int]]
"""From and to a line and column of the program."""

_MARGIN = re.compile(r"[ \t>]*")


def all_or_none(edits: Iterable[Edit | None]) -> Edits:
    """Return all the edits, or none if one could not be made."""
    listed = list(edits)
    return () if None in listed else tuple(dict.fromkeys(filter(None, listed)))


class Editor:
    """Makes edits. Each method returns None where the user's text is not what was analysed."""

    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self._program = usage.program

    def replace(self, span: Span, text: str, old: str | None = None) -> Edit | None:
        (line, column), (end_line, end_column) = span
        if not all(map(self._is_verbatim, range(line, end_line + 1))):
            return None
        # Before Python 3.12, `ast` misplaces some expressions inside f-strings.
        if old is not None and self._program.lines[line - 1][column:end_column] != old:
            return None
        if old is not None and self._is_shown_corrected(line, column, end_column, text):
            return None
        at = self._program.span(line, column, end_line, end_column)
        return Edit(
            line=at.line,
            column=at.column,
            end_line=at.end_line,
            end_column=at.end_column,
            text=text,
        )

    def rename(
        self, node: ast.Name | ast.Attribute | ast.keyword | ast.alias, new: str
    ) -> Edit | None:
        """Replace the last name of an expression, or the first of a keyword or an import."""
        if isinstance(node, ast.Attribute):
            old, (line, end) = node.attr, self._usage.end_of(node)
            start = end - len(old)
        else:
            old = getattr(node, "id", "") or getattr(node, "arg", "") or getattr(node, "name", "")
            line, start = self._usage.start_of(node)
        return self.replace(((line, start), (line, start + len(old))), new, old)

    def rewrite(self, node: ast.expr, text: str) -> Edit | None:
        """Replace the whole of a dotted name."""
        span = self._usage.start_of(node), self._usage.end_of(node)
        return self.replace(span, text, ast.unparse(node))

    def insert(self, at: tuple[int, int], text: str) -> Edit | None:
        return self.replace((at, at), text)

    def line_before(self, line: int, statement: str) -> Edit | None:
        """Insert a new line, indented as this one is."""
        origin = self._program.origins[line - 1]
        margin = self._margin(line)
        if margin is None or not self._is_verbatim(line):
            return None
        text = f"{margin}{statement}\n" if statement else "\n"
        return Edit(line=origin.line, column=1, end_line=origin.line, end_column=1, text=text)

    def add_import(self, statement: str, needed_by: ast.expr) -> list[Edit | None]:
        """Add an import to those that open the file, or the answer's block that needs it."""
        body = self._statements_around(needed_by.lineno)
        opening = 0
        while opening < len(body) - 1 and _is_opening(body[opening], opening):
            opening += 1
        following = first_line(body[opening])
        previous = body[opening - 1] if opening else None
        end = (previous.end_lineno or 0) if previous else 0
        if end >= following or body[opening].col_offset:
            return [None]  # Statements share a line.
        if isinstance(previous, ast.Import | ast.ImportFrom):
            margin = self._margin(previous.lineno)
            place = end, len(self._program.lines[end - 1])
            return [None if margin is None else self.insert(place, f"\n{margin}{statement}")]
        line = self._above_its_comments(following, end)
        is_file = self._program.kind == "file"
        return [self.line_before(line, statement), *([self.line_before(line, "")] * is_file)]

    def _statements_around(self, line: int) -> list[ast.stmt]:
        """Return the statements of the block, up to the one that holds the line."""
        first = line
        while first > 1 and not self._starts_block(first):
            first -= 1
        body = [each for each in self._program.tree.body if first_line(each) <= line]
        inside = [each for each in body if first_line(each) >= first]
        return inside or body

    def _starts_block(self, line: int) -> bool:
        origins = self._program.origins
        return origins[line - 1].line != origins[line - 2].line + 1

    def _above_its_comments(self, line: int, floor: int) -> int:
        """Return the first line of a statement's comments, which exclude a file's header."""
        lines, top = self._program.lines, line
        while top - 1 > floor and lines[top - 2].startswith("#") and not self._starts_block(top):
            top -= 1
        is_header = top == 1 or self._starts_block(top) or lines[line - 2].startswith("# ///")
        return line if is_header else top

    def _margin(self, line: int) -> str | None:
        origin, text = self._program.origins[line - 1], self._program.lines[line - 1]
        margin = origin.snippet[: origin.shift + len(text) - len(text.lstrip())]
        return margin if _MARGIN.fullmatch(margin) else None

    def _is_shown_corrected(self, line: int, start: int, end: int, text: str) -> bool:
        """Whether the answer goes on to show the same line corrected, as a contrast."""
        lines = self._program.lines
        corrected = (lines[line - 1][:start] + text + lines[line - 1][end:]).partition("#")[0]
        later = (each.partition("#")[0].strip() for each in lines[line:])
        return self._program.kind == "answer" and corrected.strip() in later

    def _is_verbatim(self, line: int) -> bool:
        origin, text = self._program.origins[line - 1], self._program.lines[line - 1]
        is_same = origin.shift >= 0 and origin.snippet[origin.shift :] == text
        return is_same and origin.cell is None and not origin.quoted


def _is_opening(statement: ast.stmt, index: int) -> bool:
    match statement:
        case ast.Expr(ast.Constant(str())):
            return index == 0
    return isinstance(statement, ast.Import | ast.ImportFrom)
