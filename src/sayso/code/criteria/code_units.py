"""The code of a case, as its functions and what lies outside them. Comments are no evidence."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from sayso.code.analyses.source import is_test_code
from sayso.code.languages.javascript.parse.functions import outer_functions
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.parse.modules import read_modules
from sayso.code.languages.javascript.parse.sources import sources_of
from sayso.code.languages.python.parse.literals import literals
from sayso.code.languages.python.parse.program import Program
from sayso.code.languages.python.reader import read_python
from sayso.core.case import Case
from sayso.core.report import Location

_DOES_NOTHING = re.compile(
    r"(?:pass|\.\.\.|[{}];?|raise NotImplemented.*|throw .*not implemented.*)?", re.I
)


class CodeLine(Struct, frozen=True):
    text: str
    location: Location


class Piece(Struct, frozen=True, eq=False):
    name: str
    """Empty for the code outside any function."""
    lines: list[CodeLine]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def is_stub(self) -> bool:
        is_one_liner = len(self.lines) == 1 and not self.lines[0].text.endswith((":", "{"))
        body = (line.text for line in self.lines[1:] if not line.text.startswith(("def ", "@")))
        return bool(self.name) and not is_one_liner and all(map(_DOES_NOTHING.fullmatch, body))


def pieces_of(case: Case) -> list[Piece]:
    """Tests are left out: what they mention is not thereby implemented."""
    units = read_python(case, None).units
    programs = [each for unit in units for each in unit.programs if not each.is_build_backend]
    found = [piece for program in programs for piece in _of_python(program)]
    modules = read_modules(sources_of(case), case.prompt).modules
    found += [piece for module in modules for piece in _of_javascript(module)]
    return [piece for piece in found if not piece.name.startswith("test_")]


def with_callees(piece: Piece, pieces: Sequence[Piece]) -> list[Piece]:
    reached = [piece]
    for each in reached:
        names = set(re.findall(r"[\w$]+", each.text))
        reached += [other for other in pieces if other.name in names and other not in reached]
    return reached


def _of_python(program: Program) -> Iterator[Piece]:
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
    lines = [
        "" if origin.quoted else line for line, origin in zip(lines, program.origins, strict=True)
    ]
    yield from _grouped(lines, owners, lambda row, a, b: program.span(row + 1, a, row + 1, b))


def _of_javascript(module: Module) -> Iterator[Piece]:
    source = module.source
    if is_test_code(source.file, module.text):
        return
    data = bytearray(module.data)
    for opening in re.finditer(rb"/[/*]", module.data):
        node = module.node_at(*opening.span())
        if node and node.type == "comment":
            span = slice(node.start_byte, node.end_byte)
            data[span] = re.sub(rb".", b" ", data[span])
    lines = data.decode(errors="replace").split("\n")
    owners: list[tuple[str, int]] = [("", 0)] * len(lines)
    for name, node in outer_functions(module.root):
        first, last = node.start_point[0], node.end_point[0] + 1
        owners[first:last] = [(name, first) if name else ("", 0)] * (last - first)
    yield from _grouped(lines, owners, source.locate)


def _grouped(
    lines: Sequence[str],
    owners: Sequence[tuple[str, int]],
    locate: Callable[[int, int, int], Location],
) -> list[Piece]:
    """An owner is a function's name and first row. Rows and columns count from 0."""
    grouped: dict[tuple[str, int], list[CodeLine]] = defaultdict(list)
    for row, (line, owner) in enumerate(zip(lines, owners, strict=True)):
        if line.strip():
            place = locate(row, len(line) - len(line.lstrip()), len(line.rstrip()))
            grouped[owner].append(CodeLine(line.strip(), place))
    return [Piece(name, found) for (name, _), found in grouped.items()]
