"""Finds uses of deprecated functions, classes, keywords and module attributes."""

import ast

from sayso.code.facts.apis import Deprecated, MissingName, ReleaseChange
from sayso.core.report import Location
from ..symbols.deprecation import migration_advice
from ..symbols.entities import ClassRef, Entity, FunctionRef, ModuleRef
from ..symbols.signatures import functions_called
from .api_calls import api_name
from .context import LookupContext


def look_up_deprecations(context: LookupContext) -> None:
    model, usage = context.model, context.usage
    for node in usage.calls:
        [callee, *others] = model.entities(node.func)
        if not others and isinstance(callee, ClassRef | FunctionRef):
            _check_call(context, node, callee)
    for attribute in usage.attributes:
        _check_served(context, model.entities(attribute.value)[0], attribute.attr, attribute)
    for _, module, alias in context.imported_names():
        _check_served(context, module, alias.name, alias)


def _check_call(context: LookupContext, node: ast.Call, callee: ClassRef | FunctionRef) -> None:
    if callee.module.root.role == "project":
        return
    usage = context.usage
    functions = functions_called(callee)
    owner = callee.owner if isinstance(callee, FunctionRef) else None
    name = f"{owner.name}.{callee.name}" if owner else callee.name
    variants = [variant for function in functions[:1] for variant in function.variants]
    if isinstance(callee, FunctionRef) and len(variants) == 1 and variants[0].tombstone:
        _report_tombstone(context, node, callee, name, variants[0].tombstone)
        return
    if (warning := _warning(context, node, callee, functions)) is not None:
        note = variants[0].advice.get("") if variants else None
        _report(context, node, callee.module, name, usage.locate_name(node.func), warning, note)
        return
    for keyword in node.keywords if len(variants) == 1 else ():
        warning = variants[0].deprecated_parameters.get(keyword.arg or "")
        if warning is not None and not _is_none(keyword.value):
            what, place = f"The keyword `{keyword.arg}` of {name}", usage.locate_keyword(keyword)
            note = variants[0].advice.get(keyword.arg or "")
            _report(context, node, callee.module, what, place, warning, note)


def _warning(
    context: LookupContext,
    node: ast.Call,
    callee: ClassRef | FunctionRef,
    functions: list[FunctionRef],
) -> str | None:
    if callee.module.is_stub:
        # Only ty knows which overload the call picks, and a stub may deprecate just one.
        diagnostic = context.model.diagnostic_to(node.func, "deprecated")
        return diagnostic.message.partition("deprecated")[2].lstrip(": ") if diagnostic else None
    if isinstance(callee, ClassRef) and callee.definition.deprecation is not None:
        return callee.definition.deprecation
    for function in functions:
        # A base class may warn only those who use it directly.
        is_own = function is callee or function.owner is callee
        if is_own and all(variant.deprecation is not None for variant in function.variants):
            return function.variants[0].deprecation
    return None


def _check_served(
    context: LookupContext, module: Entity, name: str, node: ast.Attribute | ast.alias
) -> None:
    """Report an old name that a module's `__getattr__` serves with a warning."""
    if not isinstance(module, ModuleRef) or module.root.role != "release":
        return
    warning = module.getattr_hook.served.get(name) if module.getattr_hook else None
    if warning is not None and name not in module.summary.members:
        place = context.usage.locate_name(node)
        _report(context, node, module, f"{module.name}.{name}", place, warning)


def _report(
    context: LookupContext,
    node: ast.AST,
    module: ModuleRef,
    name: str,
    place: Location,
    warning: str,
    note: str | None = None,
) -> None:
    """Add the fact. `note` is what the docstring says, for a warning that gives no advice."""
    if context.usage.index.expects_failure(node, "AttributeError"):
        return
    model, product = context.model, context.search_path.product(module)
    advice = migration_advice(warning) or migration_advice(note)
    api: str | None = name
    if isinstance(node, ast.Call):
        api = api_name(model, node.func, model.entities(node.func)[0])
    context.facts.append(
        Deprecated(
            name=name, product=product, location=place, warning=warning, advice=advice, api=api
        )
    )


def _report_tombstone(
    context: LookupContext, node: ast.Call, callee: FunctionRef, name: str, message: str
) -> None:
    overridden = (
        callee.owner
        and not getattr(callee.receiver, "exact", True)
        and context.search_path.subclasses_defining(callee.owner, callee.name)
    )
    if not overridden and not context.usage.index.expects_failure(node, "AttributeError"):
        product = context.search_path.product(callee.module)
        advice = migration_advice(message)
        context.facts.append(
            MissingName(
                name=name,
                product=product,
                location=context.usage.locate_name(node.func),
                proof=(f"all that is left of it raises an error: {message}",),
                confidence=0.99,
                change=ReleaseChange("removed", product.partition(" ")[0], "", advice=advice),
                api=api_name(context.model, node.func, callee),
            )
        )


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
