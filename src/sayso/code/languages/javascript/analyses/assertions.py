"""Finds tests that cannot fail, or fail only by crashing."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sayso.code.analyses.smoke_tests import is_smoke_test, worth_reporting
from sayso.code.facts.quality import AssertionlessTest
from ..parse.functions import parameters_of
from ..parse.syntax import FUNCTIONS, arguments_of, callee_of, field, parts, text
from .qualified_names import qualified_name
from .script import Script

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


def assertionless_tests(script: Script) -> list[AssertionlessTest]:
    named = script.calls_named(("it", "test"))
    tests = [call for call in named if callee_of(call).type == "identifier"]
    return worth_reporting(list(_assertionless(script, tests)), len(tests))


def _assertionless(script: Script, tests: list[Node]) -> Iterator[AssertionlessTest]:
    for call in tests:
        if len(given := arguments_of(call)) < 2:
            continue
        title, function = given[0], given[-1]
        is_test = "string" in title.type and function.type in FUNCTIONS
        if not is_test or _asserts(script, function, set()):
            continue
        name, place = " ".join(text(title)[1:-1].split())[:80], script.locate(title)
        body = field(function, "body")
        work = parts(body) if body and body.type == "statement_block" else [function]
        comments = (text(each) for each in script.find("comment", within=function))
        if not work:
            yield AssertionlessTest(name, place, "nothing")
        elif any(map(is_smoke_test, (name, *comments))):
            continue
        elif _TAUTOLOGY.search(text(function)):
            yield AssertionlessTest(name, place, "tautology")
        else:
            yield AssertionlessTest(name, place, "discards" if _discards(work[-1]) else "calls")


def _asserts(script: Script, function: Node, seen: set[Node]) -> bool:
    """Whether a function may assert. An imported test helper is assumed to."""
    code = text(field(function, "body"))
    for comment in script.find("comment", within=function):
        code = code if "@ts-" in text(comment) else code.replace(text(comment), "", 1)
    code = _TAUTOLOGY.sub("", code)
    if _ASSERTS.search(code):
        return True
    # A runner's `t` asserts, and a `done` that is never called fails the test.
    first = text(next(iter(parameters_of(function)), None)).partition(":")[0]
    if first.isidentifier() and not seen and re.search(rf"\b{first}\b", code):
        return True
    seen.add(function)
    for call in script.find("call_expression", within=function):
        if helper := script.function_called(call):
            if helper not in seen and len(seen) < 20 and _asserts(script, helper, seen):
                return True
            continue
        origin = qualified_name(script.module, callee_of(call))
        if origin and _TEST_HELPERS.search(origin.module):
            return True
    return False


def _discards(last: Node) -> bool:
    """Whether a last statement only stores, prints or compares a result."""
    if last.type == "lexical_declaration":
        # The compiler checks a declaration that has a type.
        return not re.match(r"\w+ (?:_|\w+\s*:)", text(last))
    inner = parts(last) if last.type == "expression_statement" else []
    compares = any(text(field(each, "operator")) in ("==", "===") for each in inner)
    return compares or text(last).startswith("console.log")
