"""Finds errors that nothing handles, and errors that are caught and dropped."""

import ast
import re
from collections.abc import Iterator, Sequence

from sayso.code.analyses.intent import gives_reason
from sayso.code.facts.quality import Operation, Swallowed, Unhandled
from ..parse.expressions import FunctionNode, last_name, string_of
from .module import Module, keyword, route_of
from .ruff import RuffDiagnostic

BLIND_CODES = ("BLE001", "E722")

_VERBS = ("get", "post", "put", "patch", "delete", "request")
_CAN_FAIL: dict[str, Operation] = {
    **dict.fromkeys(("json.load", "json.loads", "yaml.safe_load", "int", "float"), "parsing"),
    **dict.fromkeys(("tomllib.load", "tomllib.loads", "ast.literal_eval"), "parsing"),
    **dict.fromkeys(("open", "read_text"), "reading a file"),
    **{f"{client}.{verb}": "a request" for client in ("requests", "httpx") for verb in _VERBS},
    "urllib.request.urlopen": "a request",
}
_NAMES = frozenset(name.rpartition(".")[2] for name in _CAN_FAIL)
_ANTICIPATED: dict[Operation, str] = {
    "parsing": r"Raises|:raises|\.dumps?\(|\.isdigit\(|__file__",
    "reading a file": r"Raises|:raises|exists\(|is_?file\(|glob\(|listdir\(|walk\(|__file__",
    "a request": r"Raises|:raises|raise_for_status|status_code|\.ok\b",
}
_HANDLES_ERRORS = re.compile(r"(?m)^\s*(?:try:|raise\b)")


def unhandled(module: Module) -> Iterator[Unhandled]:
    """Yield the first unhandled failure of each kind. Notebooks show errors, so are skipped."""
    if module.program.kind == "notebook" or (module.program.file or "").endswith("setup.py"):
        return
    reported: set[Operation] = set()
    for call in sorted(module.calls_named(_NAMES), key=lambda call: call.lineno):
        name = "read_text" if _reads_path(call) else module.scopes.qualified_name(call.func)
        operation = _CAN_FAIL.get(name)
        if not operation or operation in reported:
            continue
        if _is_risky(name, call) and _is_exposed(module, call, operation):
            reported.add(operation)
            yield Unhandled(operation, name, module.program.locate(call))


def _reads_path(call: ast.Call) -> bool:
    """Whether it reads a path made from a variable, and not one of the program's own files."""
    match call.func:
        case ast.Attribute(ast.Call(ast.Name("Path"), [ast.Name(name)]), "read_text"):
            return name != "__file__"
    return False


def _is_risky(name: str, call: ast.Call) -> bool:
    if not call.args:
        return _CAN_FAIL[name] == "a request" or name == "read_text"
    if name in ("int", "float"):
        return isinstance(call.args[0], ast.Call) and last_name(call.args[0]) == "input"
    if name == "open":
        mode = call.args[1] if call.args[1:] else keyword(call, "mode")
        return mode is None or "r" in (string_of(mode) or "")
    return _CAN_FAIL[name] != "parsing" or not isinstance(call.args[0], ast.Constant)


def _is_exposed(module: Module, call: ast.Call, operation: Operation) -> bool:
    if _is_caught(module, call):
        return False
    scope = module.frame_of(call)
    if isinstance(scope, FunctionNode):
        text = "\n".join(module.program.lines[scope.lineno - 1 : scope.end_lineno])
    elif module.program.kind == "answer":
        return False  # Loose statements in an answer show a call, and are not the program.
    else:
        text = module.text
    if re.search(_ANTICIPATED[operation], text):
        return False
    # A library leaves errors to its callers. That is a choice only if it handles others.
    return not _HANDLES_ERRORS.search(module.text) or _escapes(module, call, set())


def _is_caught(module: Module, node: ast.AST) -> bool:
    for outer, child in module.ancestry(node):
        match outer:
            case ast.Try(body, [_, *_]) if child in body:
                return True
            case ast.With(items) if "suppress" in (last_name(each.context_expr) for each in items):
                return True
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                break
    return False


def _escapes(module: Module, node: ast.AST, seen: set[ast.AST]) -> bool:
    """Whether an error here gets to the top of the program, or of a request's handler."""
    scope = module.frame_of(node)
    if _is_caught(module, node) or scope in seen or len(seen) > 20:
        return False
    if not isinstance(scope, FunctionNode):
        return isinstance(scope, ast.Module)
    seen.add(scope)
    callers = module.calls_to(scope)
    return route_of(scope) is not None or any(_escapes(module, each, seen) for each in callers)


def swallowed(module: Module, diagnostics: Sequence[RuffDiagnostic]) -> Iterator[Swallowed]:
    lines = {each.location.row for each in diagnostics if each.code in BLIND_CODES}
    for node in module.usage.index.of_type(ast.ExceptHandler):
        if node.lineno in lines and _drops(module, node):
            header = module.program.lines[node.lineno - 1]
            end = header.find(":", node.col_offset)
            yield Swallowed(module.program.span(node.lineno, node.col_offset, node.lineno, end + 1))


def _drops(module: Module, handler: ast.ExceptHandler) -> bool:
    match handler.body:
        case [ast.Pass() | ast.Continue() | ast.Expr(ast.Constant())]:
            attempt = module.parent(handler)
            assert isinstance(attempt, ast.Try | ast.TryStar)
            is_probe = attempt.orelse or all(map(_is_best_effort, attempt.body))
            in_finaliser = getattr(module.frame_of(handler), "name", "") == "__del__"
            comments = module.comments_in(handler.lineno, handler.end_lineno or 0)
            return not (is_probe or in_finaliser or any(map(gives_reason, comments)))
    return False


def _is_best_effort(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call() as call) | ast.Expr(ast.Await(ast.Call() as call)):
            return last_name(call) in ("close", "shutdown", "kill", "terminate", "unlink", "remove")
    return isinstance(statement, ast.Import | ast.ImportFrom)
