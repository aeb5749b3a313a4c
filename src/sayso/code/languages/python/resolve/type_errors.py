"""Picks, from ty's complaints about types, those that no wrong stub or inference can explain."""

import ast
import re

from sayso.code.facts.apis import TypeFault
from sayso.code.languages.python.resolve.context import Context
from sayso.code.languages.python.resolve.semantic_model import SemanticModel
from sayso.code.languages.python.symbols.entities import ClassRef, FunctionRef, Instance
from sayso.code.languages.python.ty.server import NAME_RULES, TYPE_RULES, Diagnostic
from sayso.core.settings import Settings

_JUDGED_ELSEWHERE = {"deprecated", "import-not-found", "invalid-syntax", "unresolved-reference"}
_SILENCED = re.compile(r"#\s*(?:ty|type|pyright):\s*ignore")
_EXPECTED = re.compile(r"(?:[Ee]xpected|assignable to) `([^`]*)`")


def look_up_types(inquiry: Context, settings: Settings) -> None:
    """With `strict`, all that ty says; `# type: ignore` counts only in a user's own file."""
    scene, program, strict = inquiry.scene, inquiry.scene.program, settings.strict
    trusts_ignores = settings.suppressions and program.file and program.kind != "answer"
    rules = {each.rule for each in scene.complaints}
    rules = rules - _JUDGED_ELSEWHERE if strict else rules & {*TYPE_RULES, "not-callable"}
    if not rules:
        return
    expressions = (each for each in scene.usage.index.nodes if isinstance(each, ast.expr))
    at = {(scene.usage.start_of(each), scene.usage.end_of(each)): each for each in expressions}
    for complaint in (each for each in scene.complaints if each.rule in rules):
        line = program.lines[min(complaint.start[0], len(program.lines)) - 1]
        if trusts_ignores and _SILENCED.search(line):
            continue
        node = at.get((complaint.start, complaint.end))
        certain = node is not None and _is_certain(scene, complaint, node)
        if certain or strict:
            inquiry.facts.append(
                TypeFault(
                    message=complaint.message,
                    location=program.span(*complaint.start, *complaint.end),
                    proof=(f"ty: {complaint.rule}",),
                    certain=certain,
                )
            )


def _is_certain(scene: SemanticModel, complaint: Diagnostic, node: ast.expr) -> bool:
    guards = scene.usage.index
    if complaint.rule in NAME_RULES and complaint.rule != "not-callable":
        return False
    if guards.expects_failure(node, "TypeError") or guards.expects_failure(node, "ValueError"):
        return False
    parent = guards.parent(node)
    match complaint.rule, node:
        case "unsupported-operator", ast.BinOp(left, _, right):
            return bool(_built_in(scene, left) and _built_in(scene, right))
        case "not-callable", ast.Call(value):
            return bool(_built_in(scene, value))
        case (("not-subscriptable" | "invalid-assignment"), ast.Subscript(value)):
            return _built_in(scene, value) in {"int", "float", "str", "tuple", "set"}
        case (("not-iterable" | "not-subscriptable"), _):
            return _built_in(scene, node) in {"int", "float"}
        case "invalid-assignment", _ if isinstance(parent, ast.AnnAssign):
            return _is_other_class(scene, complaint, node)
        case "invalid-argument-type", _:
            call = guards.parent(parent) if isinstance(parent, ast.keyword) else parent
            is_trusted = isinstance(call, ast.Call) and _has_trusted_types(scene, call.func)
            return is_trusted and _is_other_class(scene, complaint, node)
    return False


def _built_in(scene: SemanticModel, node: ast.expr) -> str | None:
    """The built-in class, if the value comes from a literal or a built-in and so surely has it."""
    values = scene.usage.flow.values(node) if isinstance(node, ast.Name) else [node]
    if len(values) != 1:
        return None
    match scene.entities(values[0].func if isinstance(values[0], ast.Call) else values[0]):
        case [FunctionRef(module, "input" | "len" as name)] if module.name == "builtins":
            return "str" if name == "input" else "int"
    match scene.entities(values[0]):
        case [Instance(cls, True)] if cls.module.name == "builtins":
            return cls.name
    return None


def _is_other_class(scene: SemanticModel, complaint: Diagnostic, node: ast.expr) -> bool:
    """Not merely a list of other things, or a string outside a set of choices."""
    found, expected = _built_in(scene, node), _EXPECTED.search(complaint.message)
    if not found or not expected or "Literal" in expected[1]:
        return False
    is_container = found in {"list", "tuple", "set", "dict"}
    return not (is_container and "[" in expected[1])


def _has_trusted_types(scene: SemanticModel, callee: ast.expr) -> bool:
    """Packages' annotations are often narrower than what they take."""
    found = scene.entities(callee)[0]
    if isinstance(found, FunctionRef | ClassRef):
        return found.module.shelf.role in {"stdlib", "project"}
    return isinstance(callee, ast.Name) and callee.id in scene.usage.defined
