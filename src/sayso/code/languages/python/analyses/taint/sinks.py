"""Finds taint sinks and disabled TLS checks: those of ruff's Bandit rules, and a few more."""

import ast
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sayso.code.analyses.intent import is_tls_option
from sayso.code.analyses.taint.engine import AbstractValue
from sayso.code.analyses.taint.injections import injection, is_sql, page_taints, request_taints
from sayso.code.facts.quality import DisabledTls, Injection, Interpreter
from ...parse.expressions import last_name, own_statements, string_of
from ..module import Module, argument, keyword, route_of
from ..ruff import RuffDiagnostic

SINK_CODES: dict[str, Interpreter] = {
    **dict.fromkeys(("S102", "S307"), "code"),
    **dict.fromkeys(("S602", "S605"), "shell"),
    **dict.fromkeys(("S301", "S302", "S506"), "objects"),
    **dict.fromkeys(("S308", "S704"), "html"),
}
BUILT_SQL_CODE = "S608"
TLS_CODES = ("S323", "S501", "S507")

_OTHER_SINKS: dict[str, Interpreter] = {
    "render_template_string": "code",
    "create_subprocess_shell": "shell",
    "exec_command": "shell",
    "unsafe_load": "objects",
}
# These are used all the time on a program's own files, so only outside input counts.
_COMMON_SINKS: dict[str, Interpreter] = {
    "jinja2.Template": "code",
    "mako.template.Template": "code",
    "joblib.load": "objects",
}
# Ruff marks every string that looks like SQL, so we start from where one is run.
_RUNS_SQL = frozenset(
    "execute executemany executescript exec_driver_sql execute_sql raw RawSQL read_sql "
    "read_sql_query query sql fetch fetchrow fetchval fetch_all fetch_one".split()
)
_SENDS_PAGE = frozenset({"HttpResponse", "HTMLResponse", "make_response"})
_STARTS_PROCESS = frozenset({"run", "call", "check_call", "check_output", "Popen"})
_NAMES = frozenset(_OTHER_SINKS) | _RUNS_SQL | _SENDS_PAGE | _STARTS_PROCESS | {"Template", "load"}
_VALUE_KEYWORDS = ("args", "cmd", "command", "stream", "source", "sql", "query", "content")
_TLS_HINT = re.compile(r"verif[yi]|CERT_NONE|ssl=")


def injections(module: Module, diagnostics: Sequence[RuffDiagnostic]) -> Iterator[Injection]:
    """Yield a fact for each sink that tainted data may reach."""
    sinks, pages = list(_sinks(module, diagnostics)), list(_pages_returned(module))
    passed_on = list(_sql_passed_on(module, diagnostics))
    if not (sinks or pages or passed_on):
        return
    # Most programs have no sink.
    from .propagation import PythonTaintAnalysis

    analysis = PythonTaintAnalysis(module)

    def report(
        kind: Interpreter, sink: str, value: AbstractValue, node: ast.expr
    ) -> list[Injection]:
        return injection(kind, sink, value, module.program.locate(node), in_test=module.is_test)

    for interpreter, call, given in sinks:
        value = analysis.value_with_callers(given)
        name, qualified = last_name(call.func), module.scopes.qualified_name(call.func)
        if name in _SENDS_PAGE:
            value = page_taints(value)
        elif qualified in _COMMON_SINKS:
            value = request_taints(value)
        if interpreter != "sql" or is_sql(value, last_name(getattr(call.func, "value", None))):
            has_namespace = name in ("eval", "exec") and len(call.args) > 1
            for fact in report(interpreter, qualified or name, value, call):
                yield replace(fact, has_namespace=has_namespace)
    for call, statement in passed_on:
        for fact in report("sql", last_name(call), request_taints(analysis.value(statement)), call):
            yield replace(fact, is_seen_to_run=False)
    for page in pages:
        yield from report("html", "the response", page_taints(analysis.value(page)), page)


def _sinks(
    module: Module, diagnostics: Sequence[RuffDiagnostic]
) -> Iterator[tuple[Interpreter, ast.Call, ast.expr]]:
    found: dict[ast.Call, Interpreter] = {}
    for diagnostic in diagnostics:
        if diagnostic.code not in SINK_CODES or not (call := module.call_at(diagnostic)):
            continue
        # Ruff also marks a sink that is only mentioned, as in `map(eval, rows)`.
        if module.usage.start_of(call) == diagnostic.span[:2] or _names_unsafe_loader(call):
            found[call] = SINK_CODES[diagnostic.code]
    for call in module.calls_named(_NAMES):
        name = last_name(call.func)
        if name in _OTHER_SINKS:
            found[call] = _OTHER_SINKS[name]
        elif common := _COMMON_SINKS.get(module.scopes.qualified_name(call.func)):
            found[call] = common
        elif name in _RUNS_SQL:
            found[call] = "sql"
        elif name in _SENDS_PAGE and not keyword(call, "content_type", "media_type"):
            found[call] = "html"
        elif script := _script_for_shell(call):
            yield "shell", call, script
    for call, interpreter in found.items():
        given = argument(call, *_VALUE_KEYWORDS)
        # With a list, the shell reads only the first item.
        if interpreter == "shell" and isinstance(given, ast.List | ast.Tuple):
            given = given.elts[0] if given.elts else None
        if given:
            yield interpreter, call, given


def _names_unsafe_loader(call: ast.Call) -> bool:
    """Whether PyYAML's loader is unsafe. Ruff also marks BaseLoader and a project's own."""
    loader = call.args[1] if call.args[1:] else keyword(call, "Loader")
    return bool(re.fullmatch("C?(?:Full|Unsafe)?Loader", last_name(loader)))


def _sql_passed_on(
    module: Module, diagnostics: Sequence[RuffDiagnostic]
) -> Iterator[tuple[ast.Call, ast.expr]]:
    """Yield SQL that is built in a call to a helper from another of the project's files."""
    for diagnostic in diagnostics:
        call = module.call_at(diagnostic) if diagnostic.code == BUILT_SQL_CODE else None
        if call and call.args and last_name(call) not in _RUNS_SQL:
            name = module.scopes.qualified_name(call.func)
            if re.search(r"(?i)sql|query|exec|statement|fetch|db", name):
                yield call, call.args[0]


def _script_for_shell(call: ast.Call) -> ast.expr | None:
    match argument(call, "args"):
        case ast.List([shell, ast.Constant("-c"), script, *_]):
            return script if re.search(r"\b(?:ba|z)?sh$", string_of(shell) or "") else None
    return None


def _pages_returned(module: Module) -> Iterator[ast.expr]:
    """Yield the routes' results that are sent as HTML. FastAPI does so only when told to."""
    if "@" not in module.text:
        return
    frameworks = {name.partition(".")[0] for name in module.scopes.imports.values()}
    for function in module.functions:
        if route_of(function) is None:
            continue
        decorators = "".join(map(ast.unparse, function.decorator_list))
        if frameworks & {"flask", "quart", "bottle"} or "HTMLResponse" in decorators:
            for statement in own_statements(function.body):
                match statement:
                    case ast.Return(ast.Tuple([page, _])) | ast.Return(ast.expr() as page):
                        if not isinstance(page, ast.Tuple | ast.List):
                            yield page


def disabled_tls(module: Module, diagnostics: Sequence[RuffDiagnostic]) -> Iterator[DisabledTls]:
    marked = (module.call_at(each) for each in diagnostics if each.code in TLS_CODES)
    nodes: list[ast.Call | ast.Assign] = [call for call in marked if call]
    if _TLS_HINT.search(module.text):
        nodes += _other_tls_settings(module)
    for node in dict.fromkeys(nodes):
        if not _is_optional(module, node):
            yield DisabledTls(module.program.locate(node))


def _other_tls_settings(module: Module) -> Iterator[ast.Call | ast.Assign]:
    """Yield `verify=False` and its like on a session or a context, which ruff misses."""
    for node in module.usage.index.nodes:
        match node:
            case ast.Assign([ast.Attribute(owner, "verify")], ast.Constant(False)):
                if last_name(owner) != "self":
                    yield node
            case ast.Assign([ast.Attribute()], ast.Attribute(_, value)):
                if value in ("CERT_NONE", "_create_unverified_context"):
                    yield node
            case ast.Call() if "CERT_NONE" in ast.unparse(keyword(node, "cert_reqs") or ast.Pass()):
                yield node
            case ast.Call(ast.Attribute(_, "get" | "post" | "put" | "delete" | "TCPConnector")):
                if getattr(keyword(node, "verify", "ssl", "verify_ssl"), "value", None) is False:
                    yield node


def _is_optional(module: Module, node: ast.AST) -> bool:
    """Whether a condition leaves the choice to the caller."""
    tests = (outer.test for outer, _ in module.ancestry(node) if isinstance(outer, ast.If))
    return any(is_tls_option(ast.unparse(test)) for test in tests)
