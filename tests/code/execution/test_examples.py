"""A case's `tests`: standard input and output, or a function's arguments and result."""

import pytest
from sandbox_fixtures import reasons, serious

import sayso

ADD = "def add(a, b):\n    return a + b\n"
TOTAL = "def total(numbers):\n    return sum(numbers)\n"
ECHO = "n = int(input('Number: '))\nprint(n * 2, ' ')\nprint(n / 3)\n"


@pytest.mark.parametrize(
    ("code", "given", "right", "wrong"),
    [
        (ADD, [1, 2], 3, 4),
        (ADD, {"a": "x", "b": "y"}, "xy", "yx"),
        (ADD, "add(0.1, 0.2)", 0.3, 0.31),
        (ADD, "1, 2", "3", "4"),
        (ADD, "a = [1], b = [2, 3]", "[1, 2, 3]", "[1]"),
        ("def twice(n):\n    return 2 * n", "5", "10", "55"),
        ("def twice(text):\n    return 2 * text", "5", "55", "10"),
        (TOTAL, [1, 2, 3], 6, 7),
        (TOTAL, [[1, 2]], 3, 4),
        ("def total(xs: list):\n    return sum(xs)", [5], 5, 6),
        ("def pair(n):\n    return n, {1: {n, 2}}", 3, [3, {"1": [2, 3]}], [3, {}]),
        ("def odd(n):\n    return n % 2", 3, 1, True),
        ("def say(word):\n    print(word.upper())", "hi", "HI", "hi"),
        ("async def twice(n):\n    return 2 * n", 4, 8, 9),
        ("class Solution:\n    def twice(self, n):\n        return 2 * n", 4, 8, 9),
        ("def sq(n):\n    return n * n\ndef norm(n):\n    return sq(n) + 1", 2, 5, 4),
        (
            "def half(n):\n    if n % 2:\n        raise ValueError(n)\n    return 1",
            3,
            "ValueError",
            1,
        ),
        (ECHO, "2\n", "4\n0.66666667", "4\n0.67"),
        (ECHO, [3], "Number: 6\n1.0", "6"),
        ("print('fixed')", None, "fixed", "other"),
    ],
)
def test_the_right_answer_passes_and_a_wrong_one_fails(check, code, given, right, wrong):
    tests = [{"input": given, "expected_output": each} for each in (right, wrong)]
    report = check(code, tests=tests)
    assert [run.outcome for run in report.code.runs] == ["passed", "failed"]
    assert len(serious(report)) == 1


def test_a_wrong_answer_shows_both_values_at_the_function(check):
    test = {"input": [1, 2], "expected_output": 4, "description": "small numbers"}
    [found] = serious(check(f"\n{ADD}", tests=[test]))
    assert found.evidence == ("test 1 (small numbers) expects 4", "the code returned 3")
    assert (found.location.line, found.method) == (2, "execution")


def test_a_choice_of_functions_is_never_guessed(check):
    code, test = (
        ADD + "def times(a, b):\n    return a * b\n",
        {"input": [2, 3], "expected_output": 6},
    )
    report = check(code, tests=[test])
    assert (report.code.runs, "any of add, times" in reasons(report)) == ((), True)
    named = check(code, tests=[test], prompt="Write times(a, b).")
    assert [run.outcome for run in named.code.runs] == ["passed"]


def test_without_run_nothing_runs_and_the_tests_are_listed():
    with sayso.Checker() as checker:
        report = checker.check(sayso.Case(files={"main.py": ADD}, tests=[{"input": [1, 2]}]))
    assert (report.code.runs, reasons(report)) == ((), "code is run only with --run")
