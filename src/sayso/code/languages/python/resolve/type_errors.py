"""Reports those of ty's type errors that no wrong stub or inference can explain."""

import ast
import re

from sayso.code.facts.apis import TypeFault
from sayso.core.settings import Settings
from ..inference.semantic_model import SemanticModel
from ..symbols.entities import ClassRef, FunctionRef, Instance
from ..ty.server import NAME_RULES, TYPE_RULES, Diagnostic
from .context import LookupContext

_CHECKED_ELSEWHERE = {"deprecated", "import-not-found", "invalid-syntax", "unresolved-reference"}
_SILENCED = re.compile(r"#\s*(?:ty|type|pyright):\s*ignore")
_EXPECTED = re.compile(r"(?:[Ee]xpected|assignable to) `([^`]*)`")


def look_up_types(context: LookupContext, settings: Settings) -> None:
    """Report the certain ones, or all with `strict`. `# type: ignore` counts only in files."""
    model, program, strict = context.model, context.model.program, settings.strict
    trusts_ignores = settings.suppressions and program.file and program.kind != "answer"
    rules = {each.rule for each in model.diagnostics}
    rules = rules - _CHECKED_ELSEWHERE if strict else rules & {*TYPE_RULES, "not-callable"}
    if not rules:
        return
    expressions = (each for each in model.usage.index.nodes if isinstance(each, ast.expr))
    at = {(model.usage.start_of(each), model.usage.end_of(each)): each for each in expressions}
    for diagnostic in (each for each in model.diagnostics if each.rule in rules):
        line = program.lines[min(diagnostic.start[0], len(program.lines)) - 1]
        if trusts_ignores and _SILENCED.search(line):
            continue
        node = at.get((diagnostic.start, diagnostic.end))
        certain = node is not None and _is_certain(model, diagnostic, node)
        if certain or strict:
            place = program.span(*diagnostic.start, *diagnostic.end)
            proof = (f"ty: {diagnostic.rule}",)
            context.facts.append(
                TypeFault(message=diagnostic.message, location=place, proof=proof, certain=certain)
            )


def _is_certain(model: SemanticModel, diagnostic: Diagnostic, node: ast.expr) -> bool:
    index = model.usage.index
    if diagnostic.rule in NAME_RULES and diagnostic.rule != "not-callable":
        return False
    if index.expects_failure(node, "TypeError") or index.expects_failure(node, "ValueError"):
        return False
    parent = index.parent(node)
    match diagnostic.rule, node:
        case "unsupported-operator", ast.BinOp(left, _, right):
            return bool(_built_in(model, left) and _built_in(model, right))
        case "not-callable", ast.Call(value):
            return bool(_built_in(model, value))
        case (("not-subscriptable" | "invalid-assignment"), ast.Subscript(value)):
            return _built_in(model, value) in {"int", "float", "str", "tuple", "set"}
        case (("not-iterable" | "not-subscriptable"), _):
            return _built_in(model, node) in {"int", "float"}
        case "invalid-assignment", _ if isinstance(parent, ast.AnnAssign):
            return _is_other_class(model, diagnostic, node)
        case "invalid-argument-type", _:
            call = index.parent(parent) if isinstance(parent, ast.keyword) else parent
            is_trusted = isinstance(call, ast.Call) and _has_trusted_types(model, call.func)
            return is_trusted and _is_other_class(model, diagnostic, node)
    return False


def _built_in(model: SemanticModel, node: ast.expr) -> str | None:
    """Return the value's built-in class, if a literal or a built-in function makes it certain."""
    values = model.usage.scopes.values(node) if isinstance(node, ast.Name) else [node]
    if len(values) != 1:
        return None
    match model.entities(values[0].func if isinstance(values[0], ast.Call) else values[0]):
        case [FunctionRef(module, "input" | "len" as name)] if module.name == "builtins":
            return "str" if name == "input" else "int"
    match model.entities(values[0]):
        case [Instance(cls, True)] if cls.module.name == "builtins":
            return cls.name
    return None


def _is_other_class(model: SemanticModel, diagnostic: Diagnostic, node: ast.expr) -> bool:
    """Whether the class itself is wrong, and not only its items or its literal value."""
    found, expected = _built_in(model, node), _EXPECTED.search(diagnostic.message)
    if not found or not expected or "Literal" in expected[1]:
        return False
    is_container = found in {"list", "tuple", "set", "dict"}
    return not (is_container and "[" in expected[1])


def _has_trusted_types(model: SemanticModel, callee: ast.expr) -> bool:
    """Whether its annotations can be trusted. Those of packages are often too narrow."""
    found = model.entities(callee)[0]
    if isinstance(found, FunctionRef | ClassRef):
        return found.module.root.role in {"stdlib", "project"}
    return isinstance(callee, ast.Name) and callee.id in model.usage.defined
