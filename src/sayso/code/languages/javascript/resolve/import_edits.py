"""Makes the edit that adds a missing import."""

import re

from tree_sitter import Node

from sayso.core.report import Edit
from ..parse.module import Module
from ..parse.syntax import parts, text

_OPENING = re.compile(
    r"""import\b(?!\s*[(.])|["']use \w+["']|(?:const|let|var)\b[^=]*=\s*require\("""
)


def import_edits(module: Module, statement: str, needed_by: Node) -> tuple[Edit, ...]:
    """Insert a statement after the opening imports, in their style of quotes and semicolons."""
    statements = [each for each in parts(module.root) if each.type != "hash_bang_line"]
    opening: list[Node] = []
    for each in statements:
        if each.end_byte > needed_by.start_byte or not _OPENING.match(text(each)):
            break
        opening.append(each)
    following = statements[len(opening)]
    row = opening[-1].end_point[0] + 1 if opening else following.start_point[0]
    line = module.source.lines[(opening[-1] if opening else following).start_point[0]]
    margin = line.source[: line.shift] + line.indent
    is_in_comment = line.text.lstrip().startswith("*/")
    if row > following.start_point[0] or margin.strip(" \t>") or line.cell or is_in_comment:
        return ()
    model = text(opening[-1] if opening else following)
    written = statement.replace("'", '"') if '"' in model and "'" not in model else statement
    end = ";" if model.endswith(";") or ";\n" in module.text else ""
    at = module.source.lines[row].number
    return (Edit(line=at, column=1, end_line=at, end_column=1, text=f"{margin}{written}{end}\n"),)
