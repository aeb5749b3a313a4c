"""Tests that cannot fail, or fail only by crashing."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from sayso.code.analyses.smoke_tests import is_smoke_test, worth_reporting
from sayso.code.facts.quality import AssertionlessTest
from sayso.code.languages.javascript.analyses import nodes
from sayso.code.languages.javascript.analyses.script import Script

# Testing Library's queries and Cypress's commands throw when they find nothing.
_ASSERTS = re.compile(
    r"(?i:assert|expect|should|\bthrow|reject|\bfail|verif|check|valid|equal|snapshot|satisfies)"
    r"|(?:get|find)(?:All)?By|waitFor|\bcy\.|@ts-expect-error|\bskip\b|\b(?:ok|match)\("
)
_TAUTOLOGY = re.compile(
    r"expect\((true|\d+)\)\.(?:toBe|toEqual|to\.equal)\(\1\)|expect\(true\)\.toBeTruthy\(\)"
    r"|assert(?:\.ok)?\(true\)"
)
_TEST_HELPERS = re.compile(r"test|helper|util|common|support|assert")


def idle_tests(script: Script) -> list[AssertionlessTest]:
    named = script.calls_named(("it", "test"))
    tests = [call for call in named if nodes.callee(call).kind() == "identifier"]
    return worth_reporting(list(_idle(script, tests)), len(tests))


def _idle(script: Script, tests: list[SgNode]) -> Iterator[AssertionlessTest]:
    for call in tests:
        if len(given := nodes.arguments(call)) < 2:
            continue
        title, function = given[0], given[-1]
        if "string" not in title.kind() or function.kind() not in nodes.FUNCTIONS:
            continue
        if _asserts(script, function, set()):
            continue
        name, place = " ".join(title.text()[1:-1].split())[:80], script.locate(title)
        body = function.field("body")
        work = nodes.parts(body) if body and body.kind() == "statement_block" else [function]
        comments = (each.text() for each in nodes.all_of(function, "comment"))
        if not work:
            yield AssertionlessTest(name, place, "nothing")
        elif any(map(is_smoke_test, (name, *comments))):
            continue
        elif _TAUTOLOGY.search(function.text()):
            yield AssertionlessTest(name, place, "tautology")
        else:
            yield AssertionlessTest(name, place, "discards" if _discards(work[-1]) else "calls")


def _asserts(script: Script, function: SgNode, seen: set[SgNode]) -> bool:
    """Also true where it may: a helper that we cannot see gets the benefit of the doubt."""
    code = nodes.text_of(function, "body")
    for comment in nodes.all_of(function, "comment") if "/" in code else ():
        code = code if "@ts-" in comment.text() else code.replace(comment.text(), "", 1)
    code = _TAUTOLOGY.sub("", code)
    if _ASSERTS.search(code):
        return True
    # A runner's `t` asserts, and a `done` that is never called fails the test.
    first = nodes.text_of(next(iter(nodes.parameters(function)), None)).partition(":")[0]
    if first.isidentifier() and not seen and re.search(rf"\b{first}\b", code):
        return True
    seen.add(function)
    for call in nodes.all_of(function, "call_expression"):
        if helper := script.function_called(call):
            if helper not in seen and len(seen) < 20 and _asserts(script, helper, seen):
                return True
        elif (origin := script.variables.origin(nodes.callee(call))) and _TEST_HELPERS.search(
            origin.module
        ):
            return True
    return False


def _discards(last: SgNode) -> bool:
    """Whether it ends with a result in hand, and only keeps, prints or compares it."""
    if last.kind() == "lexical_declaration":
        # The compiler checks a declaration that has a type.
        return not re.match(r"\w+ (?:_|\w+\s*:)", last.text())
    inner = nodes.parts(last) if last.kind() == "expression_statement" else []
    return last.text().startswith("console.log") or any(
        nodes.text_of(each, "operator") in ("==", "===") for each in inner
    )
