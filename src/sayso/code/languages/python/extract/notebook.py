"""Makes one program of a notebook's cells."""

from sayso.code.unknowns import DOES_NOT_PARSE, SKIPPED_FILE, UNREADABLE, other_language
from sayso.input.languages import language_of_tag
from sayso.input.lines import Line, dedented, extent_of
from sayso.input.notebook import read_notebook
from ..parse.programs import TooDeepError, bad_syntax, syntax_error
from ..python_version import named_version
from .magics import without_magics, without_prompts
from .model import Extract
from .recovery import salvage


def extract_notebook(text: str, file: str) -> Extract:
    extract = Extract(file=file)
    if not text.strip():
        return extract
    notebook = read_notebook(text)
    if (language := language_of_tag(notebook.language) or notebook.language) != "Python":
        places = (extent_of(cell.lines, file) for cell in notebook.code_cells)
        extract.unchecked += [other_language(language, place) for place in places]
        return extract
    extract.ran_on = named_version(notebook.version)
    program: list[Line] = []
    for cell in notebook.cells:
        if cell.kind == "code":
            program += _read_cell(dedented(cell.lines), extract)
        elif cell.kind not in ("markdown", "raw", "heading"):
            what, place = f"cell {cell.number} of {file}", extent_of(cell.lines, file)
            reason = "its `cell_type` is not code, markdown or raw"
            extract.unchecked.append(SKIPPED_FILE.entry(what, place, reason=reason))
    if program:
        extract.program = extract.program_of(program, "notebook")
    return extract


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
        return salvage(lines, error)
    return lines
