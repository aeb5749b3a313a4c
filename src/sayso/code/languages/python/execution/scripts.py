"""Python programs as scripts to run, and the functions that an example could call."""

import ast
import re
from collections.abc import Iterator
from functools import partial
from posixpath import basename

from sayso.code.execution.examples import EntryFunction
from sayso.code.execution.task import RunScript, SourceLine
from ..parse.expressions import FunctionNode, first_line
from ..parse.literals import masked
from ..parse.program import Program

_TEST_FILE = re.compile(r"test_.*\.py|.*_test\.py|tests\.py")
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MAY_SKIP_A_PART = (ast.IfExp, ast.BoolOp, ast.Lambda, ast.AnnAssign, *_COMPREHENSIONS)
_TEST_SUPPORT = re.compile(r"(?:^|/)(?:tests?/|conftest\.py$)")


def script_of(program: Program, path: str) -> RunScript:
    lines = list(program.lines)
    for statement in program.tree.body:
        if program.origins[statement.lineno - 1].quoted:  # The answer's wrong way is left out.
            first, last = first_line(statement), statement.end_lineno or statement.lineno
            lines[first - 1 : last] = [""] * (last - first + 1)
    return RunScript(
        path=path,
        file=program.file,
        lines=lines,
        rows=[SourceLine(at.line, at.snippet, at.cell, at.quoted) for at in program.origins],
        is_excerpt=program.kind != "file",
        is_test=is_test_file(path) or bool(_TEST_SUPPORT.search(path)),
        statements=list(_statements(program.tree)),
        code=masked("\n".join(lines)),
        runs_whole=partial(_runs_whole, program.tree),
    )


def _runs_whole(tree: ast.Module, lines: range) -> bool:
    statements = [x for x in ast.walk(tree) if isinstance(x, ast.stmt) and x.lineno in lines]
    if len(statements) != 1 or hasattr(statements[0], "decorator_list"):
        return False
    parts = (node for node in ast.walk(statements[0]) if getattr(node, "lineno", 0) in lines)
    return not any(_may_skip(node) for node in parts)


def _may_skip(node: ast.AST) -> bool:
    if isinstance(node, ast.Compare):
        return len(node.ops) > 1
    if isinstance(node, ast.Assert):
        return node.msg is not None
    return isinstance(node, _MAY_SKIP_A_PART)


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.fullmatch(basename(path)))


def defines_tests(program: Program) -> bool:
    """Whether it has tests that pytest could run. `test_model(model)` alone has no fixture."""
    for node in program.tree.body:
        if isinstance(node, ast.ClassDef) and "TestCase" in ast.dump(ast.Tuple(node.bases)):
            return True
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
            uses_pytest = any("pytest" in line for line in program.lines)
            if uses_pytest or (not node.args.args and "Assert(" in ast.dump(node)):
                return True
    return False


def functions_of(program: Program, script: RunScript) -> Iterator[EntryFunction]:
    found: list[tuple[FunctionNode, str]] = []
    for node in program.tree.body:
        if isinstance(node, FunctionNode):
            found.append((node, ""))
        elif isinstance(node, ast.ClassDef) and node.name == "Solution":
            found += [(each, "Solution().") for each in node.body if isinstance(each, FunctionNode)]
    found = [(node, owner) for node, owner in found if not node.name.startswith(("_", "test_"))]
    used = {
        getattr(inner, "id", None) or getattr(inner, "attr", None)
        for node, _ in found
        for inner in (ast.walk(node) if node.name != "main" else ())
        if node.name not in (getattr(inner, "id", None), getattr(inner, "attr", None))
    }
    for node, owner in {node.name: (node, owner) for node, owner in found}.values():
        parameters = [*node.args.posonlyargs, *node.args.args][bool(owner) :]
        annotation = parameters[0].annotation if parameters else None
        yield EntryFunction(
            name=node.name,
            callee=owner + node.name,
            script=script,
            line=node.lineno,
            parameters=tuple(each.arg for each in (*parameters, *node.args.kwonlyargs)),
            required=len(parameters) - len(node.args.defaults),
            variadic=node.args.vararg is not None,
            first_type=ast.unparse(annotation) if annotation else "",
            is_helper=node.name in used,
        )


def _statements(tree: ast.Module) -> Iterator[tuple[int, int]]:
    for node in ast.walk(tree):
        match node:
            case (
                ast.Global() | ast.Nonlocal() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None)
            ):
                continue  # These may leave no code.
            case ast.Match(subject):
                yield node.lineno, subject.end_lineno or node.lineno
            case ast.stmt():
                body = getattr(node, "body", None)
                last = first_line(body[0]) - 1 if body else node.end_lineno or 0
                yield first_line(node), max(last, node.lineno)
