"""In each program, `use(x)` is the use, and `# <-` marks the definitions that reach it."""

import ast
import symtable
import sysconfig
from pathlib import Path
from textwrap import dedent

import pytest

from sayso.code.languages.python.parse.ast_index import AstIndex
from sayso.code.languages.python.parse.scopes import Scopes

PROGRAMS = {
    "a later assignment kills an earlier": """
        x = 1
        x = 2  # <-
        use(x)
        x = 3
        """,
    "a branch does not": """
        x = 1  # <-
        if c:
            x = 2  # <-
        use(x)
        """,
    "nor does a body that may raise": """
        x = 1  # <-
        try:
            x = f()  # <-
        except OSError:
            pass
        use(x)
        """,
    "a value is read before its target is bound": """
        x = 1  # <-
        x = use(x)
        """,
    "a loop comes back": """
        x = 1  # <-
        while c:
            use(x)
            x = 2  # <-
        x = 3
        """,
    "but not past its own target": """
        x = 1
        for x in items:  # <-
            use(x)
            x = 2
        """,
    "a method does not see its class": """
        x = 1  # <-
        class A:
            x = 2
            def f(self):
                use(x)
        """,
    "a class body reads the outer variable first": """
        x = 1  # <-
        class A:
            x = use(x)
        """,
    "and then its own": """
        x = 1
        class A:
            x = 2  # <-
            use(x)
        """,
    "another function's variable is another variable": """
        x = 1  # <-
        def f(x): ...
        def g():
            use(x)
        """,
    "a default is evaluated outside": """
        x = 1  # <-
        def f(x=use(x)): ...
        """,
    "a comprehension has its own variable": """
        x = 1
        [use(x)
         for x in items]  # <-
        """,
    "which does not leak": """
        x = 1  # <-
        [x for x in items]
        use(x)
        """,
    "and its first iterable is outside it": """
        x = 1  # <-
        [x for x in use(x)]
        """,
    "a walrus binds outside a comprehension": """
        def f():
            [(x := each) for each in items]  # <-
            use(x)
        """,
    "global binds in the module": """
        x = 1  # <-
        def outer():
            x = 2
            def f():
                global x
                x = 3  # <-
        use(x)
        """,
    "nonlocal binds in the function around it": """
        x = 1
        def outer():
            def f():
                nonlocal x
                x = 2  # <-
            if c:
                if d:
                    x = 3  # <-
            use(x)
        """,
}


def lines_reaching(code, **options):
    index = AstIndex(ast.parse(code))
    [call] = [each for each in index.of_type(ast.Call) if ast.unparse(each.func) == "use"]
    return {each.node.lineno for each in Scopes(index).reaching(call.args[0], **options)}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_definitions_that_reach_a_use(name):
    code = dedent(PROGRAMS[name])
    marked = {number for number, line in enumerate(code.split("\n"), 1) if "# <-" in line}
    assert lines_reaching(code) == marked


def test_on_the_straight_line_nothing_raises_and_no_loop_repeats():
    code = "x = 1\ntry: x = f()\nexcept OSError: pass\nwhile c:\n    use(x)\n    x = 2"
    assert lines_reaching(code) == {1, 2, 6}
    assert lines_reaching(code, straight_line=True) == {2}


@pytest.mark.parametrize("module", ["argparse", "dataclasses", "functools", "statistics"])
def test_each_function_has_the_variables_that_the_compiler_gives_it(module):
    code = Path(sysconfig.get_path("stdlib"), f"{module}.py").read_text("utf-8")
    index = AstIndex(ast.parse(code))
    scopes = Scopes(index)
    tables = [symtable.symtable(code, module, "exec")]
    for table in tables:
        tables += table.get_children()
    compiled = {(each.get_name(), each.get_lineno()): each for each in tables}
    # From Python 3.12 the compiler puts a comprehension's variables among its function's.
    looped = {
        x.id
        for loop in index.of_type(ast.comprehension)
        for x in ast.walk(loop.target)
        if isinstance(x, ast.Name)
    }
    for function in index.of_type(ast.FunctionDef):
        ours = set(scopes.scope_of(function.body[0]).bindings)
        assert ours - looped == set(compiled[function.name, function.lineno].get_locals()) - looped
