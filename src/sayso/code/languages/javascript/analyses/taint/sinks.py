"""Taint sinks: the calls and assignments that interpret text as code, SQL, shell or HTML."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sayso.code.analyses.taint.engine import AbstractValue
from sayso.code.analyses.taint.injections import injection, is_sql, page_taints
from sayso.code.facts.quality import Injection, Interpreter
from ...parse.functions import enclosing_function
from ...parse.syntax import arguments_of, callee_name, callee_of, field, last_name, parts, text
from ..qualified_names import qualified_name
from ..script import Script
from .propagation import ScriptTaintAnalysis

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
_SINK_MEMBERS = {
    path.rpartition(".")[2] for paths in (*_SINKS.values(), _STARTS_PROCESS) for path in paths
}
_ALWAYS_SQL = ("$queryRawUnsafe", "$executeRawUnsafe", "whereRaw", "orderByRaw", "havingRaw")
_RUNS_SQL = (*"query execute exec run all get each prepare raw unsafe".split(), *_ALWAYS_SQL)
# By method: the sink's name, and the number of arguments, of which the last is markup.
_MARKUP_METHODS = {
    "insertAdjacentHTML": ("insertAdjacentHTML", 2),
    "html": ("html()", 1),
    "append": ("jQuery", 1),
    "prepend": ("jQuery", 1),
}
_RESPONSE = re.compile(r"(?:res|response|reply)\b")
_NOT_HTML = re.compile(r"""text/plain|application/\w|\.type\(['"](?!html|text/html)""")


def injections(script: Script) -> Iterator[Injection]:
    """Yield each sink that a tainted value reaches."""
    analysis = ScriptTaintAnalysis(script)
    for interpreter, sink, place, given in _sinks(script):
        if given.type == "string":
            continue
        value = analysis.value_with_callers(given)
        if sink == "the response":
            value = _page(value, place)
        elif interpreter == "sql" and not _is_query(value, place):
            continue
        yield from injection(interpreter, sink, value, script.locate(place), in_test=script.is_test)


def _sinks(script: Script) -> Iterator[tuple[Interpreter, str, Node, Node]]:
    """Yield each sink's interpreter, name, place and argument."""
    yield from _known_calls(script)
    for call in script.calls_named(_RUNS_SQL):
        for given in arguments_of(call)[:1]:
            yield "sql", callee_name(call), call, given
    for call in script.calls_named(("send", "end", "write")):
        if _RESPONSE.match(text(call)):
            yield from (("html", "the response", call, each) for each in arguments_of(call)[:1])
    yield from (("html", *each) for each in _markup_sinks(script))


def _markup_sinks(script: Script) -> Iterator[tuple[str, Node, Node]]:
    """Yield the name, the place and the markup of each sink of the DOM, jQuery and React."""
    assignments = ("assignment_expression", "augmented_assignment_expression")
    for node in script.find(*assignments) if "erHTML" in script.text else ():
        is_markup = text(field(field(node, "left"), "property")) in ("innerHTML", "outerHTML")
        if is_markup and text(field(node, "operator")) in ("", "+="):
            yield "innerHTML", node, parts(node)[-1]
    for method, (name, count) in _MARKUP_METHODS.items():
        for call in script.calls_named([method]):
            receiver, given = field(callee_of(call), "object"), arguments_of(call)
            if not receiver or len(given) != count:
                continue
            is_jquery = text(receiver).startswith(("$", "jQuery"))
            if name != "jQuery" or (is_jquery and text(given[0])[1:2] == "<"):
                yield name, call, given[-1]
    for pair in script.find("pair") if "__html" in script.text else ():
        if text(field(pair, "key")) == "__html":
            yield "dangerouslySetInnerHTML", pair, parts(pair)[-1]


def _known_calls(script: Script) -> Iterator[tuple[Interpreter, str, Node, Node]]:
    # An import may be renamed, so a module's presence widens the search to every plain call.
    is_imported = any(re.search(f"['\":]{name}['\"]", script.text) for name in _SINKS if name)
    names = script.calls_by_name if is_imported else [n.rpartition(".")[2] for n in _SINKS[""]]
    for call in script.calls_named(dict.fromkeys(names)):
        callee, given = callee_of(call), arguments_of(call)
        may_be_sink = callee.type != "member_expression" or last_name(callee) in _SINK_MEMBERS
        if not (given and may_be_sink and (origin := qualified_name(script.module, callee))):
            continue
        name = str(origin)
        if interpreter := _SINKS.get(origin.module, {}).get(origin.path):
            yield interpreter, name, call, given[-1 if name == "Function" else 0]
        elif origin.module == "child_process" and origin.path in _STARTS_PROCESS:
            yield from (("shell", name, call, each) for each in _read_by_shell(given))


def _read_by_shell(given: list[Node]) -> list[Node]:
    if re.search(r"\bshell\s*:\s*true", text(given[-1])):
        return given[:-1]
    items = parts(given[1]) if given[1:] and given[1].type == "array" else []
    is_script = items[1:] and text(items[0])[1:-1] == "-c"
    return items[1:2] if is_script and re.search(r"\b(?:ba|z)?sh.$", text(given[0])) else []


def _is_query(value: AbstractValue, call: Node) -> bool:
    """Whether a call runs SQL. A key-value store has a `get` too, and is often called `db`."""
    callee = callee_of(call)
    if last_name(callee) in _ALWAYS_SQL:
        return True
    is_plainly_sql = last_name(callee) not in ("get", "all", "each", "run", "exec")
    return is_sql(value, last_name(field(callee, "object")) if is_plainly_sql else "")


def _page(value: AbstractValue, call: Node) -> AbstractValue:
    """Return the taints that reach a page. Only Express sends plain text as HTML by default."""
    is_html_by_default = text(call).startswith("res") and callee_name(call) == "send"
    if _NOT_HTML.search(text(enclosing_function(call))):
        return AbstractValue()
    return page_taints(value) if is_html_by_default or "<" in value.text else AbstractValue()
