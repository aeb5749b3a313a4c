"""Jupyter notebooks."""

import json

from sayso.code.dependencies.toml import Table, string, strings, table, tables
from sayso.code.languages.python.extract.magics import without_magics, without_prompts
from sayso.code.languages.python.extract.model import Extract
from sayso.code.languages.python.extract.recovery import salvaged
from sayso.code.languages.python.parse.programs import (
    TooDeepError,
    bad_syntax,
    syntax_error,
)
from sayso.code.languages.python.python_version import named_version
from sayso.code.unknowns import DOES_NOT_PARSE, SKIPPED_FILE, UNREADABLE, other_language
from sayso.core.errors import InputError
from sayso.core.parsing import describe_json_error
from sayso.input.languages import language_of_tag
from sayso.input.lines import Line, dedented, extent_of, lines_of


def read_notebook(text: str, file: str) -> Extract:
    extract = Extract(file=file)
    if not text.strip():
        return extract
    notebook = _decode(text)
    kernel = table(notebook, "metadata", "kernelspec")
    about = table(notebook, "metadata", "language_info")
    language = string(kernel.get("language") or about.get("name")) or "python"
    if language_of_tag(language) != "Python":
        cells = (
            _lines(cell, number)
            for number, cell in enumerate(_cells(notebook), 1)
            if cell.get("cell_type") == "code"
        )
        extract.unchecked += [
            other_language(language_of_tag(language) or language, extent_of(lines, file))
            for lines in cells
        ]
        return extract
    extract.ran_on = named_version(string(about.get("version")))
    program: list[Line] = []
    for number, cell in enumerate(_cells(notebook), 1):
        kind = cell.get("cell_type")
        if kind == "code":
            program += _read_cell(dedented(_lines(cell, number)), extract)
        elif kind not in ("markdown", "raw", "heading"):
            reason = "its `cell_type` is not code, markdown or raw"
            place = extent_of(_lines(cell, number), file)
            extract.unchecked.append(
                SKIPPED_FILE.entry(f"cell {number} of {file}", place, reason=reason)
            )
    if program:
        extract.set_program(program, "notebook")
    return extract


def cell_lines(text: str) -> list[Line]:
    """The lines of all its code cells."""
    cells = enumerate(_cells(_decode(text)), 1)
    return [
        line for at, cell in cells if cell.get("cell_type") == "code" for line in _lines(cell, at)
    ]


def _lines(cell: Table, number: int) -> list[Line]:
    source = "".join(strings(cell.get("source") or cell.get("input")))
    source = source.encode(errors="replace").decode()  # JSON can spell half a character.
    return lines_of(source, number)


def _decode(text: str) -> Table:
    try:
        notebook = table(json.loads(text))  # Unlike msgspec, it takes the NaN of a cell's output.
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"it is not a valid notebook: {describe_json_error(text, error)}"
        ) from error
    if not isinstance(notebook.get("cells", notebook.get("worksheets")), list):
        raise InputError("it is not a valid notebook: it has no list of cells")
    return notebook


def _cells(notebook: Table) -> list[Table]:
    sheets = tables(notebook.get("worksheets")) or [notebook]  # Format 3 has worksheets.
    return [cell for sheet in sheets for cell in tables(sheet.get("cells"))]


def _read_cell(lines: list[Line], extract: Extract) -> list[Line]:
    if not syntax_error(lines):
        return lines
    lines = without_magics(without_prompts(lines) or lines, extract)
    if error := syntax_error(lines):
        what, place = f"cell {lines[0].cell} of {extract.file}", extent_of(lines, extract.file)
        if isinstance(error, TooDeepError):
            extract.unchecked.append(UNREADABLE.entry(what, place, reason=error.msg))
        else:
            extract.bad_syntax.append(bad_syntax(error, lines, extract.file))
            extract.unchecked.append(DOES_NOT_PARSE.entry(what, place))
        return salvaged(lines, error)
    return lines
