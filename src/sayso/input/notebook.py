"""Reads Jupyter notebooks."""

import json

from msgspec import Struct

from sayso.core.errors import InputError
from sayso.core.parsing import describe_json_error
from sayso.input.lines import Line, lines_of
from sayso.input.values import Table, string, strings, table, tables


class Cell(Struct, frozen=True):
    number: int
    kind: str
    lines: list[Line]


class Notebook(Struct, frozen=True):
    language: str
    version: str
    """Of the language, when the notebook last ran."""
    cells: list[Cell]

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind == "code"]


def read_notebook(text: str) -> Notebook:
    """Raises InputError."""
    notebook = _decode(text)
    kernel = table(notebook, "metadata", "kernelspec")
    about = table(notebook, "metadata", "language_info")
    sheets = tables(notebook.get("worksheets")) or [notebook]  # Format 3 has worksheets.
    cells = (cell for sheet in sheets for cell in tables(sheet.get("cells")))
    return Notebook(
        language=string(kernel.get("language") or about.get("name")) or "python",
        version=string(about.get("version")),
        cells=[
            Cell(at, string(c.get("cell_type")), _lines(c, at)) for at, c in enumerate(cells, 1)
        ],
    )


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
