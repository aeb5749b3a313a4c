"""The calls and assignments that interpret text, and what reaches them."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from sayso.code.analyses.taint.engine import AbstractValue
from sayso.code.analyses.taint.injections import injection, is_sql, page_taints
from sayso.code.facts.quality import Injection, Interpreter
from sayso.code.languages.javascript.analyses import nodes, patterns
from sayso.code.languages.javascript.analyses.script import Script
from sayso.code.languages.javascript.analyses.taint.propagation import ScriptTracer

# By module and member. A global has no module; an excerpt may leave its import out.
_SINKS: dict[str, dict[str, Interpreter]] = {
    "": {
        **dict.fromkeys(("eval", "window.eval", "Function"), "code"),
        **dict.fromkeys(("execSync", "child_process.exec", "child_process.execSync"), "shell"),
        **dict.fromkeys(("document.write", "document.writeln"), "html"),
    },
    "vm": dict.fromkeys(("runInContext", "runInNewContext", "runInThisContext", "Script"), "code"),
    "ejs": dict.fromkeys(("render", "compile"), "code"),
    "pug": dict.fromkeys(("render", "compile"), "code"),
    "child_process": dict.fromkeys(("exec", "execSync"), "shell"),
    "shelljs": {"exec": "shell"},
    "node-serialize": {"unserialize": "objects"},
    "funcster": {"deepDeserialize": "objects"},
}
_STARTS_PROCESS = ("spawn", "spawnSync", "execFile", "execFileSync")
_ALWAYS_SQL = ("$queryRawUnsafe", "$executeRawUnsafe", "whereRaw", "orderByRaw", "havingRaw")
_RUNS_SQL = (
    *("query", "execute", "exec", "run", "all", "get", "each", "prepare", "raw", "unsafe"),
    *_ALWAYS_SQL,
)
_RESPONSE = re.compile(r"(?:res|response|reply)\b")
_NOT_HTML = re.compile(r"""text/plain|application/\w|\.type\(['"](?!html|text/html)""")


def injections(script: Script) -> Iterator[Injection]:
    tracer = None
    for interpreter, sink, place, given in _sinks(script):
        if given.kind() == "string":
            continue
        tracer = tracer or ScriptTracer(script)
        value = tracer.value_with_callers(given)
        if sink == "the response":
            value = _page(value, place)
        elif interpreter == "sql" and not _is_query(value, place):
            continue
        yield from injection(interpreter, sink, value, script.locate(place), in_test=script.is_test)


def _sinks(script: Script) -> Iterator[tuple[Interpreter, str, SgNode, SgNode]]:
    """What each interprets, its name, its place and the expression that it is given."""
    yield from _known_calls(script)
    for call in script.calls_named(_RUNS_SQL):
        for given in nodes.arguments(call)[:1]:
            yield "sql", nodes.last_name(nodes.callee(call)), call, given
    for call in script.calls_named(("send", "end", "write")):
        if _RESPONSE.match(call.text()):
            yield from (("html", "the response", call, each) for each in nodes.arguments(call)[:1])
    for pattern, found in patterns.matches(script, "html"):
        yield "html", pattern.message, found, found["VALUE"]


def _known_calls(script: Script) -> Iterator[tuple[Interpreter, str, SgNode, SgNode]]:
    # An import may be renamed, so a module's presence widens the search to every call.
    is_imported = any(re.search(f"['\":]{name}['\"]", script.text) for name in _SINKS if name)
    names = script.calls_by_name if is_imported else [n.rpartition(".")[2] for n in _SINKS[""]]
    for call in script.calls_named(dict.fromkeys(names)):
        given = nodes.arguments(call)
        if not given or not (origin := script.variables.origin(nodes.callee(call))):
            continue
        name = ".".join(filter(None, (origin.module, origin.path)))
        if interpreter := _SINKS.get(origin.module, {}).get(origin.path):
            yield interpreter, name, call, given[-1 if name == "Function" else 0]
        elif origin.module == "child_process" and origin.path in _STARTS_PROCESS:
            yield from (("shell", name, call, each) for each in _read_by_shell(given))


def _read_by_shell(given: list[SgNode]) -> list[SgNode]:
    if re.search(r"\bshell\s*:\s*true", given[-1].text()):
        return given[:-1]
    items = nodes.parts(given[1]) if given[1:] and given[1].kind() == "array" else []
    is_script = items[1:] and items[0].text()[1:-1] == "-c"
    return items[1:2] if is_script and re.search(r"\b(?:ba|z)?sh.$", given[0].text()) else []


def _is_query(value: AbstractValue, call: SgNode) -> bool:
    """A key-value store has a `get` too, and is often called `db`."""
    callee = nodes.callee(call)
    if nodes.last_name(callee) in _ALWAYS_SQL:
        return True
    is_plainly_sql = nodes.last_name(callee) not in ("get", "all", "each", "run", "exec")
    return is_sql(value, nodes.last_name(callee.field("object")) if is_plainly_sql else "")


def _page(value: AbstractValue, call: SgNode) -> AbstractValue:
    """Express sends a string as HTML unless told otherwise. The others need markup to show it."""
    is_html_by_default = (
        call.text().startswith("res") and nodes.last_name(nodes.callee(call)) == "send"
    )
    if _NOT_HTML.search(nodes.text_of(nodes.function_around(call))):
        return AbstractValue()
    return page_taints(value) if is_html_by_default or "<" in value.text else AbstractValue()
