"""Failures that need no run, the look-alikes that must pass, and the classes of static findings."""

import pytest

from sayso.code.rules.certain_failures import RULES

NAMES = {rule.name for rule in RULES}


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("xs = [1, 2]\nprint(xs[2])", "out-of-range"),
        ("def f():\n    xs = (1, 2)\n    return xs[-3]", "out-of-range"),
        ("d = {'name': 1}\nprint(d['name'], d['nmae'])", "out-of-range"),
        ("print('abc'[3])", "out-of-range"),
        ("def fib(n):\n    return fib(n - 1) + fib(n - 2)", "endless-recursion"),
        (
            "def down(n):\n    print(n)\n    down(n - 1)\n    if n == 0:\n        return",
            "endless-recursion",
        ),
        ("class A:\n    def size(self):\n        return self.size() + 1", "endless-recursion"),
        ("n = 0\nwhile True:\n    n += 1", "endless-loop"),
        (
            "def f(xs, n):\n    i, out = 0, []\n    while i < n:\n        out.append(xs[i])",
            "endless-loop",
        ),
        ("N = 10**6\ngrid = [[0] * N for _ in range(N)]", "absurd-allocation"),
        ("xs = list(range(10**11))", "absurd-allocation"),
        ("b = bytearray(1 << 40)", "absurd-allocation"),
        ("def f(np):\n    return np.zeros((10**6, 10**6))", "absurd-allocation"),
        ("xs = [1, 2]\nxs.append(3)\nprint(xs[2])", None),
        ("xs = [1]\nys = xs\nys += [2]\nprint(xs[1])", None),
        ("xs = [1, *range(3)]\nprint(xs[2])", None),
        ("d = {'a': 1}\nd['b'] = 2\nprint(d['b'])", None),
        ("d = {'a': 1}\nif 'b' in d:\n    print(d['b'])", None),
        ("HOOKS = {}\ndef f():\n    return HOOKS['start']", None),
        ("d = {'a': 1}\ntry:\n    d['b']\nexcept KeyError:\n    print(0)", None),
        ("xs = [1]\nxs[5]  # IndexError", None),
        ("d = {1.0: 'a'}\nprint(d[1])", None),
        ("def f(n):\n    if n:\n        f(n - 1)", None),
        ("def f(n):\n    return n and f(n - 1)", None),
        ("def f(xs):\n    return [f(x) for x in xs]", None),
        ("def f(it):\n    next(it)\n    f(it)", None),
        ("def f(n):\n    yield n\n    yield from f(n + 1)", None),
        ("from os import getcwd\nclass A:\n    def getcwd(self):\n        return getcwd()", None),
        ("import time\nwhile True:\n    time.sleep(1)", None),
        ("while True:\n    pass", None),
        ("def f():\n    n = 0\n    while True:\n        n += 1\n        yield n", None),
        ("xs = [1]\nwhile xs:\n    del xs[0]", None),
        (
            "on = True\nn = 0\ndef stop():\n    global on\n    on = False\nwhile on:\n    n += 1",
            None,
        ),
        ("xs = [0] * 10**8\nys = range(10**15)\nn = 10**12 * 3", None),
    ],
)
def test_only_what_is_certain_is_flagged(check, code, rule):
    found = [each.rule for each in check(code).findings if each.rule in NAMES]
    assert found == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("code", "category", "subtype"),
    [
        ("import example_absent", "naming", "external_source"),
        ("from json import lods", "naming", "external_source"),
        ("import json\njson.lods('1')", "naming", "identity"),
        ("print(totl)", "naming", "identity"),
        ("import math\nmath.sqrt(1, 2)", "mapping", "data_compliance"),
        ("print([1][1])", "mapping", "structure_access"),
        ("def f():\n    f()", "resource", "physical_constraint"),
        ("while True:\n    print(1)", "resource", "computational_boundary"),
        ("def f(:", None, None),
    ],
)
def test_a_static_finding_has_the_class_of_the_error_that_it_predicts(
    check, code, category, subtype
):
    [found] = [each for each in check(code).findings if each.severity in ("critical", "high")]
    assert (found.category, found.subtype) == (category, subtype)
