"""Finds tests that cannot fail, or fail only by crashing."""

import ast
import re
from collections.abc import Iterator

from sayso.code.analyses.smoke_tests import is_smoke_test, worth_reporting
from sayso.code.facts.quality import AssertionlessTest
from ..parse.expressions import FunctionNode, chain_of, last_name, nodes_in
from .module import Module
from .stubs import locate_name, statements_of

_ASSERTS = (
    r"(?i)assert|expect|check|verif|valid|raises|warns|fail|match|compare|equal|^eq_|^is_|^ne_"
    r"|^ok_|should|ensure|skip|test|snapshot|benchmark|deprecated_call"
)
_TEST_HELPERS = r"^\.|test|helper|util|common|support"


def tests_without_assertions(module: Module) -> list[AssertionlessTest]:
    if "def test" not in module.text:
        return []
    tests = [function for function in module.functions if _is_test(module, function)]
    return worth_reporting(list(_without_assertions(module, tests)), len(tests))


def _without_assertions(module: Module, tests: list[FunctionNode]) -> Iterator[AssertionlessTest]:
    for function in tests:
        if not _asserts(module, function, set()):
            body = statements_of(function)
            texts = [function.name, ast.get_docstring(function) or ""]
            texts += module.comments_in(function.lineno, function.end_lineno or 0)
            place = locate_name(module, function)
            if all(isinstance(each, ast.Pass) or _is_constant(each) for each in body):
                yield AssertionlessTest(function.name, place, "nothing")
            elif any(map(is_smoke_test, texts)):
                continue
            elif any(map(_is_tautology, nodes_in(body))):
                yield AssertionlessTest(function.name, place, "tautology")
            else:
                discards = _discards(body)
                yield AssertionlessTest(function.name, place, "discards" if discards else "calls")


def _is_test(module: Module, function: FunctionNode) -> bool:
    """Whether a runner would collect it. A script calls its own `test_model(loader)`."""
    owner = module.parent(function)
    if not function.name.startswith("test") or module.calls_to(function):
        return False
    decorators = set(map(last_name, function.decorator_list)) - {"asyncio", "patch"}
    if any("parametrize" not in name for name in decorators):
        return False
    if isinstance(owner, ast.ClassDef):
        is_case = any("TestCase" in last_name(each) for each in owner.bases)
        # An empty override is how a subclass opts out of a test.
        is_override = owner.bases and not is_case and len(statements_of(function)) < 2
        is_nested = not isinstance(module.parent(owner), ast.Module)
        return not is_nested and (is_case or owner.name.startswith("Test")) and not is_override
    is_collected = module.is_test or "pytest" in module.scopes.imports or not function.args.args
    return isinstance(owner, ast.Module) and function.name.startswith("test_") and is_collected


def _asserts(module: Module, function: FunctionNode, seen: set[FunctionNode]) -> bool:
    """Whether it asserts, or may do so through a helper that cannot be seen."""
    seen.add(function)
    fixtures = {each.arg for each in function.args.args} - {"self"}
    if "benchmark" in fixtures or re.search(r">>> |In \[\d", ast.get_docstring(function) or ""):
        return True
    for node in nodes_in(function.body):
        if isinstance(node, ast.Assert | ast.Raise) and not _is_tautology(node):
            return True
        if not isinstance(node, ast.Call) or _is_tautology(node):
            continue
        chain = chain_of(node.func)
        if any(re.search(_ASSERTS, name) for name in chain[-2:] or [last_name(node)]):
            return True
        if helper := module.function_called(node):
            if helper not in seen and len(seen) < 20 and _asserts(module, helper, seen):
                return True
        elif chain and (
            (len(chain) == 2 and chain[0] == "self")
            or chain[0] == "super"
            or (len(chain) == 1 and chain[0] in fixtures)
            or re.search(_TEST_HELPERS, module.scopes.imports.get(chain[0], "").rpartition(".")[0])
        ):
            return True
    return False


def _is_tautology(node: ast.AST) -> bool:
    match node:
        case ast.Assert(ast.Constant(value)):
            return bool(value)
        case ast.Assert(ast.Compare(ast.Constant(left), [ast.Eq()], [ast.Constant(right)])):
            return left == right
        case ast.Call(ast.Attribute(_, "assertTrue"), [ast.Constant(True), *_]):
            return True
        case ast.Call(ast.Attribute(_, "assertEqual"), [ast.Constant(left), ast.Constant(right)]):
            return left == right
    return False


def _is_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _discards(body: list[ast.stmt]) -> bool:
    """Whether it ends with a result that it only keeps, prints or compares."""
    match body[-1]:
        case ast.Assign([ast.Name(name)]):
            return name != "_"
        case ast.Expr(ast.Compare() | ast.Call(ast.Name("print"))) | ast.Return(ast.Compare()):
            return True
    return False
