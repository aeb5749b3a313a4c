"""Looks up names in string annotations, class keywords, class patterns and `import_module`.

Each is confirmed by its definition or else unknown, and never refuted.
"""

import ast
from collections.abc import Iterator

from sayso.code.unknowns import MODULE_NOT_FOUND, OPEN_KEYWORDS, UNKNOWN_RECEIVER
from sayso.core.claims import Confirmed
from .. import exemptions
from ..parse.expressions import chain_of, last_name, string_of
from ..parse.syntax import parse_natively
from ..parse.usage import label_of
from ..symbols.entities import ClassRef, FunctionRef, Instance, Unresolved, member_of
from ..symbols.model import Imported
from .context import LookupContext
from .members import unknown_value
from .presence import confirm_keyword, confirm_member, confirm_module

_ANNOTATION_FIELDS = {
    ast.arg: "annotation",
    ast.AnnAssign: "annotation",
    ast.FunctionDef: "returns",
    ast.AsyncFunctionDef: "returns",
}
_NOT_DEFINED = exemptions.UNCONFIRMED_ABSENCE.because("no definition of it was found")
_UNLISTED = OPEN_KEYWORDS.because("no base class or metaclass is seen to take the keyword")
_COMPUTED = MODULE_NOT_FOUND.because("the module's name is computed")


def look_up_indirect_uses(context: LookupContext) -> None:
    for node in context.usage.index.nodes:
        kind = type(node)
        if kind in _ANNOTATION_FIELDS:
            for string in _quoted_types(getattr(node, _ANNOTATION_FIELDS[kind])):
                _string_annotation(context, string)
        elif type(node) is ast.ClassDef:
            _class_keywords(context, node)
        elif type(node) is ast.MatchClass:
            _class_pattern(context, node)
    for call in context.usage.calls:
        if last_name(call.func) in ("import_module", "__import__"):
            _import_by_name(context, call)


def _quoted_types(annotation: ast.expr | None) -> Iterator[ast.Constant]:
    """Yield the dotted strings that are types, without `Literal` values and metadata."""
    match annotation:
        case ast.Constant(str(text)) if "." in text:
            yield annotation
        case ast.Subscript(form, ast.Tuple([first, *_])) if last_name(form) == "Annotated":
            yield from _quoted_types(first)
        case ast.Subscript(form, inner) if last_name(form) != "Literal":
            yield from _quoted_types(inner)
        case ast.Tuple(parts) | ast.List(parts):
            for part in parts:
                yield from _quoted_types(part)
        case ast.BinOp(left, _, right):
            yield from _quoted_types(left)
            yield from _quoted_types(right)


def _string_annotation(context: LookupContext, string: ast.Constant) -> None:
    try:
        tree = parse_natively(f"({string_of(string)})")
    except (SyntaxError, MemoryError):
        return  # Prose, which names nothing.
    place = context.model.program.locate(string)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            chain = chain_of(node.value)
            owner = context.model.module.evaluate(chain) if chain else Unresolved.UNKNOWN
            result = confirm_member(context.search_path, owner, node.attr) or _NOT_DEFINED
            if isinstance(owner, Unresolved):
                unread = context.unread_names.get(chain[0]) if chain else None
                result = unread or UNKNOWN_RECEIVER
            context.record(node, "member", label_of(node), place, result)


def _class_keywords(context: LookupContext, node: ast.ClassDef) -> None:
    for each in node.keywords:
        if each.arg and each.arg != "metaclass":
            result = _taken_by_class(context, node, each.arg) or _UNLISTED
            context.record(each, "keyword", each.arg, context.usage.locate_keyword(each), result)


def _taken_by_class(context: LookupContext, node: ast.ClassDef, keyword: str) -> Confirmed | None:
    model = context.model
    if keyword == "total" and any(_is_typed_dict(context, each) for each in node.bases):
        return Confirmed("every TypedDict takes it", "Python")
    bases = [model.entities(each)[0] for each in node.bases]
    metaclasses = [model.entities(x.value)[0] for x in node.keywords if x.arg == "metaclass"]
    metaclasses += [each.metaclass for each in bases if isinstance(each, ClassRef)]
    hooks = [member_of(each, "__init_subclass__") for each in bases]
    hooks += [member_of(each, "__new__") for each in metaclasses]
    functions = (each for each in hooks if isinstance(each, FunctionRef))
    confirmed = (confirm_keyword(context.search_path, each, keyword) for each in functions)
    return next(filter(None, confirmed), None)


def _is_typed_dict(context: LookupContext, base: ast.expr) -> bool:
    """Whether a base is `TypedDict`, a special form whose keywords no signature lists."""
    first, *rest = chain_of(base) or ("",)
    match context.model.module.summary.members.get(first):
        case [Imported("typing" | "typing_extensions", name)]:
            return [*filter(None, [name]), *rest] == ["TypedDict"]
    return False


def _class_pattern(context: LookupContext, node: ast.MatchClass) -> None:
    [cls, *others] = context.model.entities(node.cls)
    place = context.usage.locate_name(node.cls)
    for name, pattern in zip(node.kwd_attrs, node.kwd_patterns, strict=True):
        if isinstance(cls, ClassRef) and not others:
            result = confirm_member(context.search_path, Instance(cls), name) or _NOT_DEFINED
        else:
            result = unknown_value(context, node.cls, UNKNOWN_RECEIVER)
        context.record(pattern, "member", f"{label_of(node.cls)}.{name}", place, result)


def _import_by_name(context: LookupContext, call: ast.Call) -> None:
    callee = context.model.entities(call.func)[0]
    is_importer = isinstance(callee, FunctionRef) and callee.module.root.role == "stdlib"
    arguments = call.args or [each.value for each in call.keywords if each.arg == "name"]
    if not arguments or not (is_importer or chain_of(call.func) == ("__import__",)):
        return
    name, place = string_of(arguments[0]), context.model.program.locate(arguments[0])
    if name and all(part.isidentifier() for part in name.split(".")):
        result = confirm_module(context.search_path, name) or MODULE_NOT_FOUND
        context.record(call, "import", name, place, result)
    else:
        context.record(call, "import", label_of(call), place, _COMPUTED)
