import ast
import json

import pytest

from sayso.code.languages.python.reader import read_python
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.input.document import Input


def read(*sources, **metadata):
    cells = [{"cell_type": "markdown", "source": "# Title"}]
    cells += [{"cell_type": "code", "source": code.splitlines(True)} for code in sources]
    text = json.dumps({"cells": cells, "metadata": metadata})
    return read_python(Input(Case(files={"n.ipynb": text})), None)


@pytest.mark.parametrize(
    ("source", "line", "column"),
    [
        ("%matplotlib inline\na.mark", 2, 1),
        ("%%time\nx = a.mark", 2, 5),
        ("%timeit -n 10 a.mark", 1, 15),
        ("for f in g:\n    !echo it's {f} \\\n  more\n    a.mark", 4, 5),
        ("files = !ls\nfiles?\na.mark", 3, 1),
        ("!ls\nx = (1\n     % a.mark)", 3, 8),
        ("cd data\na.mark", 2, 1),
    ],
)
def test_code_around_magics_keeps_its_place(source, line, column):
    reading = read("import a", source)
    (program,) = reading.units[0].programs
    (node,) = (node for node in ast.walk(program.tree) if isinstance(node, ast.Attribute))
    place = program.locate(node)
    assert (place.cell, place.line, place.column, reading.bad_syntax) == (3, line, column, [])


def test_installs_files_and_other_languages():
    reading = read(
        "%pip install aa\n!{sys.executable} -m pip install b",
        "%%bash\npip install c",
        "%%writefile helper.py\nx = 1",
        "%%sql\nselect 1",
        language_info={"name": "python", "version": "3.11.4"},
    )
    (unit,) = reading.units
    assert [(item.name, item.location.cell) for item in unit.claimed] == [
        ("aa", 2),
        ("b", 2),
        ("c", 3),
    ]
    assert (unit.python, unit.programs[0].own_modules) == ((3, 11), {"helper"})
    assert [item.what for item in reading.unchecked] == ["SQL code"]


def test_a_broken_cell_leaves_the_rest():
    reading = read("x = (", "import a")
    assert [(bad.location.cell, bad.fragment) for bad in reading.bad_syntax] == [(2, False)]
    assert "import a" in reading.units[0].programs[0].lines


def test_another_kernel_is_unchecked():
    reading = read("x <- 1", kernelspec={"language": "R"})
    assert ([item.what for item in reading.unchecked], reading.units) == (["R code"], [])


def test_format_three():
    text = json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": ["import a"]}]}]})
    (unit,) = read_python(Input(Case(files={"n.ipynb": text})), None).units
    assert unit.programs[0].lines == ["import a"]


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": 1}'])
def test_a_broken_notebook_is_named(text):
    with pytest.raises(InputError, match=r"n\.ipynb is not a valid notebook"):
        read_python(Input(Case(files={"n.ipynb": text})), None)


def test_odd_outputs_are_passed_over_and_odd_cells_listed():
    code = {"cell_type": "code", "source": "import a  # \ud83d", "outputs": [float("nan")]}
    text = json.dumps({"cells": [code, {"source": "import b"}]})
    reading = read_python(Input(Case(files={"n.ipynb": text})), None)
    assert reading.units[0].programs[0].lines == ["import a  # ?"]
    assert [item.what for item in reading.unchecked] == ["cell 2 of n.ipynb"]
