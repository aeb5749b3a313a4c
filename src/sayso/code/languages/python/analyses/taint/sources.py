"""Taint sources: the expressions and parameters through which outside input enters a program."""

import ast
import re

from sayso.code.facts.quality import Channel
from ...frameworks import pydantic
from ...parse.expressions import FunctionNode, last_name, string_of
from ..module import Module, keyword, route_of

# As Flask, Django, Django REST framework, Starlette, aiohttp, Bottle and Tornado spell them.
_OF_REQUEST = frozenset(
    "args form forms values json data files cookies headers body query query_string query_params "
    "path_params match_info get_json get_data post text stream url path full_path referrer "
    "GET POST FILES COOKIES".split()
)
_GLOBAL_REQUESTS = ("request", "flask.request", "quart.request", "bottle.request")
_BY_NAME: dict[str, Channel] = {
    "input": "stdin",
    "sys.stdin": "stdin",
    "sys.argv": "arguments",
    **dict.fromkeys(
        (f"streamlit.{widget}" for widget in ("text_input", "text_area", "chat_input")), "request"
    ),
    **dict.fromkeys(
        ("requests.get", "requests.post", "httpx.get", "httpx.post", "urllib.request.urlopen"),
        "reply",
    ),
}
_BY_METHOD: dict[str, Channel] = {
    "parse_args": "options",
    **dict.fromkeys(("get_argument", "get_query_argument", "get_body_argument"), "request"),
    **dict.fromkeys(("recv", "recvfrom", "receive_text", "receive_json"), "request"),
}
_TEXT_TYPES = {"str", "bytes", "dict", "list", "Any", "Dict", "List", "UploadFile"}
_WRAPPERS = {"Optional", "Union", "Annotated", "None", "typing"}
_CONSTRAINED = re.compile(r"\b(?:Depends|Security|Literal|pattern|regex|Choice)\b")


def taint_source(module: Module, node: ast.expr) -> Channel | None:
    """Return the kind of input, if the expression is a taint source."""
    if isinstance(node, ast.Attribute):
        if node.attr in _OF_REQUEST and _is_request(module, node.value):
            return "request"
        is_known = node.attr in _BY_METHOD and node.attr not in module.usage.defined
        if is_known and not _is_pipe(module, node):
            return _BY_METHOD[node.attr]
    return _BY_NAME.get(module.scopes.qualified_name(node))


def _is_pipe(module: Module, method: ast.Attribute) -> bool:
    """Whether a `recv` is a pipe's. A socket's takes a size, and a WebSocket's is awaited."""
    call = module.parent(method)
    if method.attr != "recv" or not isinstance(call, ast.Call):
        return False
    is_socket = call.args or isinstance(module.parent(call), ast.Await)
    return not is_socket or last_name(method.value) == "self"


def _is_request(module: Module, node: ast.expr) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr == "request" and last_name(node.value) in ("self", "flask")
    if not isinstance(node, ast.Name):
        return False
    if module.scopes.qualified_name(node) in _GLOBAL_REQUESTS:
        return True
    return node.id in ("request", "req") and module.usage.is_parameter(node)


def parameter_source(module: Module, parameter: ast.arg) -> Channel | None:
    """Return the kind of input that a parameter gets; None if it cannot hold text."""
    function = module.frame_of(parameter)
    if parameter.arg in ("self", "cls") or not isinstance(function, FunctionNode):
        return "unknown"
    types = _names_in(parameter.annotation)
    if types and types <= {"int", "float", "bool", "UUID", "date", "datetime", "Decimal"}:
        return None
    is_plain = (not types or bool(types & _TEXT_TYPES)) and not _is_constrained(function, parameter)
    if (path := route_of(function)) is not None:
        if re.search(rf"<(?!string:|path:)[^<>]+:{parameter.arg}>", path):
            return None
        is_sent = re.search(rf"[<{{:]{parameter.arg}[>}}:]", path) or types
        is_model = any(pydantic.model_fields(module.scopes, name) for name in types)
        return "request" if (is_plain and is_sent) or is_model else "unknown"
    if parameter.arg == "event" and [each.arg for each in function.args.args][1:] == ["context"]:
        return "request"
    if is_plain and any(_is_click_text(each, parameter.arg) for each in function.decorator_list):
        return "options"
    return "parameter"


def is_typed_field(module: Module, node: ast.Attribute) -> bool:
    """Whether argparse or a model has already made the field a number or one of a few choices."""
    for call in module.calls_by_name.get("add_argument", ()):
        names = (string_of(each) or "" for each in (*call.args, keyword(call, "dest")))
        if node.attr in {name.lstrip("-").replace("-", "_") for name in names}:
            kind = keyword(call, "type")
            return bool(keyword(call, "choices", "action") or (kind and last_name(kind) != "str"))
    if not isinstance(node.value, ast.Name):
        return False
    for binding in module.scopes.lookup(node.value):
        for name in _names_in(binding.node.annotation) if isinstance(binding.node, ast.arg) else ():
            fields = pydantic.model_fields(module.scopes, name)
            if field := next((x for x in fields if last_name(x.target) == node.attr), None):
                is_text = _names_in(field.annotation) & _TEXT_TYPES
                return not is_text or bool(_CONSTRAINED.search(ast.unparse(field)))
    return False


def _names_in(annotation: ast.expr | None) -> set[str]:
    match annotation:
        case ast.Subscript(outer, ast.Tuple([first, *_])) if last_name(outer) == "Annotated":
            return _names_in(first)
    nodes = ast.walk(annotation) if annotation else ()
    return {last_name(node) for node in nodes} - _WRAPPERS - {""}


def _is_constrained(function: FunctionNode, parameter: ast.arg) -> bool:
    positional = [*function.args.posonlyargs, *function.args.args]
    defaults: dict[ast.arg, ast.expr | None] = {
        **dict(zip(reversed(positional), reversed(function.args.defaults), strict=False)),
        **dict(zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True)),
    }
    written = (each for each in (parameter.annotation, defaults.get(parameter)) if each)
    return any(_CONSTRAINED.search(ast.unparse(each)) for each in written)


def _is_click_text(decorator: ast.expr, name: str) -> bool:
    """Whether it is click's declaration of that argument, with no type to convert it."""
    if not isinstance(decorator, ast.Call) or last_name(decorator) not in ("argument", "option"):
        return False
    names = {(string_of(each) or "").lstrip("-").replace("-", "_") for each in decorator.args}
    return name in names and not keyword(decorator, "type", "is_flag", "count", "callback")
