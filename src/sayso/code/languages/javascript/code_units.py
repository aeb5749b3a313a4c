"""Splits a module into its functions, for matching against criteria."""

import re
from collections.abc import Iterator

from sayso.code.analyses.source import is_test_code
from sayso.code.criteria.code_units import CodeUnit, grouped_units
from .parse.functions import outer_functions
from .parse.module import Module


def units_of(module: Module) -> Iterator[CodeUnit]:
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
    yield from grouped_units(lines, owners, source.locate)
