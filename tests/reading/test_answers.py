import ast
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso import Checker
from sayso.code.languages.python.reader import read_python
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.input.document import Input


def read(text, **fields):
    return read_python(Input(Case(response=text, **fields)), None)


def program_of(text, **fields):
    (program,) = (program for unit in read(text, **fields).units for program in unit.programs)
    return program


def fenced(code, tag="python"):
    return f"```{tag}\n{code}\n```\n"


@pytest.mark.parametrize(
    "text",
    [
        *(fenced("a.mark()", tag) for tag in ("py", "Python3", "{python}", "python title=x", "")),
        "~~~python\na.mark()\n~~~",
        "Hi\r\n\r\n```python\r\nx = 'é' + a.mark()\r\n```\r\n",
        "```python\na.mark()",
        "```python\na.mark()```\nDone.",
        "Like so: ```python\na.mark()\n```",
        "```python a.mark()```",
        "```\npython\na.mark()\n```",
        "1. Step\n   - More\n     ```python\n     if a:\n         a.mark()\n     ```",
        "1. Step\n   ```python\nif a:\n    a.mark()\n   ```",
        "* Step\n\t```python\n\tif a:\n\t\ta.mark()\n\t```",
        "> ```python\n> a.mark()\n> ```",
        "Do this:\n\n    import a\n    a.mark()\n\nDone.",
        "Do this:\n\n\timport a\n\ta.mark()",
        "Here is how:\n\nimport a\n\nThen call it like so:\n\na.mark()\n\nHope that helps!",
        "Try this:\n\npython\nCopy\nEdit\n# Marks it.\na.mark()\nExplanation\nIt marks.",
        "python\nCopy\nEdit\na.mark()",
        "Try this:\n\npythonimport a\na.mark()\nmark is called once, and it returns nothing.",
        "Try this:\npythonCopya.mark()\n✅ Done",
        'Try this:\n\nPython\n\ns = """\nSome prose here.\n"""\na.mark()\nUse code with caution.',
        "````markdown\nSee:\n```python\na.mark()\n```\n````",
        "```python\nx = 1\n```python\na.mark()\n```",
        fenced('p = """\n```json\n{}\n```\n"""\na.mark()'),
        fenced(">>> for a in b:\n...     a.mark()\n<Thing at 0x1>", "pycon"),
        fenced("In [1]: a.mark()\nOut[1]: 3 4", ""),
        fenced("!ls\nif a:\n    %time a.mark()"),
        fenced("cd x\npython - <<EOF\nimport a\na.mark()\nEOF\nls", "bash"),
        fenced("uv run python3 -u - one <<'PY'\n  a.mark('$x')\nPY", "sh"),
        fenced("cat > app/main.py <<EOF\nimport a\na.mark()\nEOF", ""),
        fenced("RUN python <<EOF\na.mark()\nEOF", "dockerfile"),
        fenced("-a.old()\n+a.mark()", "diff"),
        fenced("a.mark(key=<your-key>, b=1, ...)"),
        fenced("run(YOUR TOKEN HERE, a.mark)"),
        fenced("x = {\n    ...\n    'k': a.mark,\n}"),
        fenced("x = [\n    ...\n    a.mark,\n]"),
        fenced("def f():\n    # your code\na.mark()"),
        fenced("def f(x=a.mark) -> int"),
        fenced("except OSError:\n    a.mark()"),
        fenced("    b()\nelse:\n    a.mark()"),
        fenced("try:\n    a.mark()"),
        fenced("def f():\n    ... existing code ...\n    a.mark()"),
    ],
)
def test_code_is_found_and_placed(text):
    program = program_of(text)
    (node,) = (node for node in ast.walk(program.tree) if getattr(node, "attr", "") == "mark")
    place = program.locate(node)
    line = text.splitlines()[place.line - 1]
    assert line[place.column - 1 : place.end_column - 1] == "a.mark"
    assert (place.snippet, place.file, program.kind) == (line, None, "answer")
    assert read(text).bad_syntax == []


@pytest.mark.parametrize(
    "text",
    [
        "Paris (France)",
        "42",
        "Pick one of these:\n\nPython\nJavaScript\n\nBoth will do (really).",
        "import duties rose, and from there prices did too.",
        "A list:\n\n- one\n\n    more about one (really)",
        fenced('{"a": [1, 2]}', ""),
        fenced("name: test\non: push", ""),
        fenced("array([1, 2])", ""),
        fenced("API_KEY=abc", ""),
        fenced("   a  b\n0  1  2"),
        fenced('Traceback (most recent call last):\n  File "a", line 1\n    import b\nOSError: c'),
        fenced("print(1)", "json"),
        fenced("python count.py <<EOF\nprint(1)\nEOF", "bash"),
        fenced("python -m json.tool <<EOF\nprint(1)\nEOF", "bash"),
    ],
)
def test_prose_data_and_output_are_not_code(text):
    reading = read(text)
    assert (reading.units, reading.bad_syntax, reading.unchecked) == ([], [], [])


@pytest.mark.parametrize(
    ("case", "what"),
    [
        (Case(response=fenced("a()", "rb") + fenced("b()", "ruby")), "Ruby code"),
        (Case(response="package main", language="go"), "Go code"),
        (Case(response=fenced("import java.util.List;", "")), "code that names no language"),
        (Case(response="let a = Vec::new();"), "code that names no language"),
        (Case(files={"a.rs": "fn main() {}"}), "Rust code"),
        (Case(files={"a.csv": "1,2"}), ".csv files"),
    ],
)
def test_other_languages_are_listed(case, what):
    with Checker() as checker:
        assert [item.what for item in checker.check(case).unchecked] == [what]
    assert read_python(Input(case), None).units == []


@pytest.mark.parametrize(
    ("text", "fields", "kind"),
    [
        ("import a\n", {}, "file"),
        ("import a\nsql = a.b()\nsql\nprint(sql)", {}, "file"),
        ("x = 1", {"language": "python"}, "file"),
        (fenced("x = 1"), {"language": "python"}, "answer"),
    ],
)
def test_bare_code_is_a_file(text, fields, kind):
    assert program_of(text, **fields).kind == kind


@pytest.mark.parametrize(
    ("text", "line", "fragment"),
    [
        ("import os\nx = (\n", 2, False),
        (fenced("def f(x)\n    return x"), 2, False),
        (fenced("if x:\nprint(x)"), 3, False),
        (fenced("f(<key>)\ny = 1\nz = 2\nprint 'a'"), 5, False),
        (fenced("x = 1\nprint(x)\n[1 2 3]"), 4, True),
        (fenced("merge(left, how='inner', *, on=None) -> Frame"), 2, True),
        ("```python\nimport a\na.f(1,", 3, True),
        (fenced("python - <<EOF\nimport a\nx = $LIMIT\nEOF", "bash"), 4, True),
        (fenced("python - <<'EOF'\nimport a\nif a\n  a()\nEOF", "bash"), 4, False),
        ("Wrong:\n" + fenced("print 'a'") + "Right:\n" + fenced("print('a')"), 3, True),
    ],
)
def test_faults_are_told_from_sketches(text, line, fragment):
    assert [(bad.location.line, bad.fragment) for bad in read(text).bad_syntax] == [
        (line, fragment)
    ]


def test_a_workflow_gives_the_python_of_its_here_documents():
    steps = "jobs:\n a:\n  steps:\n  - run: |\n     python - <<EOF\n     import a\n     EOF\n"
    case = Case(files={".github/workflows/a.yml": steps}, context={"requirements.txt": "b"})
    (unit,) = read_python(Input(case), None).units
    assert (unit.programs[0].lines, unit.programs[0].origins[0].line) == (["import a"], 6)
    assert unit.in_project


def test_each_here_document_is_a_program_of_its_own():
    script = (
        "cat > own.py <<'E'\nmax = 5\nE\npython3.11 - <<'E'\nimport own\nE\n"
        "cat > requirements.txt <<'E'\naa==1\nE"
    )
    units = read(fenced(script, "bash") + fenced("b()")).units
    assert [(u.programs[0].lines, u.in_project, u.can_be_run) for u in units] == [
        (["b()"], False, True),
        (["max = 5"], True, False),
        (["import own"], True, False),
    ]
    assert (units[2].python, units[2].programs[0].own_modules) == ((3, 11), {"own"})
    assert not any(unit.claimed for unit in units)


@pytest.mark.parametrize(
    "code",
    [
        'import kotlinx.coroutines.launch\n\nfun main() {\n    println("x")\n}',
        "import SwiftUI\n\nstruct Home: View {\n}",
        "import org.apache.spark.sql.SparkSession\n\nval spark = SparkSession.builder",
    ],
)
def test_unfenced_imports_of_other_languages_are_not_python(code):
    assert read(f"Use this:\n\n{code}").units == []


def test_a_broken_block_still_gives_its_imports_and_names():
    program = program_of(fenced("import a\ndef f(x)\n    pass\nimport b\ny = 2") + fenced("f(y)"))
    nodes = list(ast.walk(program.tree))
    assert {node.name for node in nodes if isinstance(node, ast.alias)} == {"a", "b"}
    stored = {node.id for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)}
    assert stored == {"f", "y"}
    assert program.lines[-1] == "f(y)"


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Instead of:\n" + fenced("a()") + "use:\n" + fenced("b()"), ["a()"]),
        ("### ❌ Before (v1)\n" + fenced("a()") + "### After\n" + fenced("b()"), ["a()"]),
        ("The error comes from this line:\n" + fenced("a()") + fenced("b()"), ["a()"]),
        (fenced("# Old way\na()\n# New way\nb()"), ["a()"]),
        (fenced("a()  # AttributeError\nb()"), ["a()"]),
        ("You wrote in your question\n" + fenced("asked()") + fenced("b()"), ["asked()"]),
        ("Instead of:\n" + fenced("a()"), []),
        ("Use concat instead of append:\n" + fenced("a()") + fenced("b()"), []),
        ("Before running, set it up:\n" + fenced("a()") + fenced("b()"), []),
        ("Your code fails, so use this:\n" + fenced("a()") + fenced("b()"), []),
        (fenced("# Original\na()\n\nb()"), []),
        (fenced("# Raises ValueError if it is empty\na()\n\nb()"), []),
    ],
)
def test_the_wrong_way_is_quoted_only_before_another(text, quoted):
    program = program_of(text, prompt="I get an error from\nasked()")
    assert [origin.snippet[:7].split()[0] for origin in program.origins if origin.quoted] == quoted


@pytest.mark.parametrize(
    ("prose", "prompt", "modules"),
    [
        ("**models.py**", None, {"models"}),
        ("Create `app/db.py`:", None, {"app", "db"}),
        ("shop/\n├── cart.py", None, {"shop", "cart"}),
        ("Try this.", "My helpers.py has a function.", {"helpers"}),
        ("Try this.", 'File "/env/site-packages/pandas/frame.py", line 3', set()),
        ("Write a bot with `discord.py`.", None, set()),
        ("Rename your file random.py.", None, set()),
    ],
)
def test_own_modules(prose, prompt, modules):
    assert program_of(f"{prose}\n{fenced('a()')}", prompt=prompt).own_modules == modules


_PIECES = (
    *("```", "```python\n", "```diff\n", "```toml\n[project]\n", "\n", "\n", "\r", "\t", "    "),
    *("> ", ">>> ", "...", "…", "<a>", "(", ")", "[", "{", "}", '"', '"""', "f'", "\\", "#", "é"),
    *("import a", "def f()", ":", "else:", "try:", "x = ", "%%time", "%time ", "!", "+", "-", ","),
    *("pip install ", "uvx ", "--with ", "-e", "a==1", "@", "\f", "from __future__ import a", " "),
)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join))
def test_any_text_is_read_with_true_places(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    with suppress(InputError):
        for unit in read("```python\n" + text).units:
            for origin in (origin for program in unit.programs for origin in program.origins):
                assert origin.snippet == lines[origin.line - 2]
