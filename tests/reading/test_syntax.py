import ast
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.code.languages.python.parse.syntax import parse
from sayso.code.languages.python.reader import read_python
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.input.document import Input


@pytest.mark.parametrize(
    "source",
    [
        "def f[T: (int, str) = int, *Ts, **P](a: mark): ...",
        "class Été[É](mark): ...",
        "def f[\n    T,  # it's ]\n\n    U = list[int],\n](a=mark): ...",
        "type Pair[T = int] = tuple[T, mark]",
        "if a: type X = mark",
        'x = f"{row["é"]} {mark}"',
        'x = f"{"\\n".join(mark)}"',
        'x = f"{f"{f"{1}"}"}" + mark',
        'x = f"{\n    a  # why\n}" + mark',
        'x = t"{mark!r:>{width}}"',
        "try: pass\nexcept A, mark:\n    pass",
        "try: pass\nexcept A, B: mark",
        "try: pass\nexcept* A, B:mark",
        "lazy import json; mark",
        "lazy from json import loads; mark",
        "x = [*row for row in mark]",
        "x = {**row for row in mark}",
        "type X = int\r\ntype = 'type Y = 1'\r\nmark",
    ],
)
def test_newer_syntax_keeps_every_position(source):
    (found,) = (node for node in ast.walk(parse(source)) if getattr(node, "id", "") == "mark")
    before = source[: source.index("mark")].split("\n")
    assert (found.lineno, found.col_offset) == (len(before), len(before[-1].encode()))


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("type X = int\nprint 'a'", 2),
        ("def f[](): ...", 1),
        ('f"{a b}"', 1),
        ('f"{}"', 1),
        ('f"{a!z}"', 1),
        ('f"a}"', 1),
        ("try: pass\nexcept A, B as error: pass", 2),
    ],
)
def test_what_no_python_accepts_is_refused(source, line):
    with pytest.raises(SyntaxError) as caught:
        parse(source)
    assert caught.value.lineno == line


def test_parsing_is_silent_in_many_threads(recwarn):
    with ThreadPoolExecutor(4) as pool:
        trees = list(pool.map(parse, ["x = '\\d'\n" * 50] * 40))
    assert {len(tree.body) for tree in trees} == {50}
    assert not recwarn


@pytest.mark.parametrize(
    "source", ["(" * 300 + ")" * 300, "1" + "+1" * 500, "a" + ".b" * 50_000, "-" * 9000 + "1"]
)
def test_deep_nesting_names_the_limit(source):
    with pytest.raises(InputError, match=r"deep\.py .* limit of 400"):
        read_python(Input(Case(files={"deep.py": source})), None)
