"""Uses of things that work, but that their package says are going away."""

import ast

from sayso.code.facts.apis import Deprecated, MissingName, ReleaseChange
from sayso.code.languages.python.resolve.api_calls import api_name
from sayso.code.languages.python.resolve.binding import functions_called
from sayso.code.languages.python.resolve.context import Context
from sayso.code.languages.python.symbols.deprecation import way_forward
from sayso.code.languages.python.symbols.entities import ClassRef, Entity, FunctionRef, ModuleRef
from sayso.core.report import Location


def look_up_deprecations(inquiry: Context) -> None:
    scene, usage = inquiry.scene, inquiry.usage
    for node in usage.calls:
        [callee, *others] = scene.entities(node.func)
        if (
            not others
            and isinstance(callee, ClassRef | FunctionRef)
            and callee.module.shelf.role != "project"
        ):
            _check_call(inquiry, node, callee)
    for attribute in usage.attributes:
        _check_served(inquiry, scene.entities(attribute.value)[0], attribute.attr, attribute)
    for statement in usage.index.import_statements:
        if isinstance(statement, ast.ImportFrom):
            module = inquiry.world.source.module(scene.reader.absolute(statement))
            for alias in statement.names:
                _check_served(inquiry, module, alias.name, alias)


def _check_call(inquiry: Context, node: ast.Call, callee: ClassRef | FunctionRef) -> None:
    usage = inquiry.usage
    functions = functions_called(callee)
    owner = callee.owner if isinstance(callee, FunctionRef) else None
    name = f"{owner.name}.{callee.name}" if owner else callee.name
    variants = [variant for function in functions[:1] for variant in function.variants]
    if isinstance(callee, FunctionRef) and len(variants) == 1 and variants[0].tombstone:
        return _report_tombstone(inquiry, node, callee, name, variants[0].tombstone)
    warning = _warning(inquiry, node, callee, functions)
    if warning is not None:
        advice = way_forward(warning) or way_forward(
            variants[0].advice.get("") if variants else None
        )
        return _report(
            inquiry, node, callee.module, name, usage.locate_name(node.func), warning, advice
        )
    for keyword in node.keywords if len(variants) == 1 else ():
        warning = variants[0].deprecated_parameters.get(keyword.arg or "")
        if warning is not None and not _is_none(keyword.value):
            advice = way_forward(warning) or way_forward(variants[0].advice.get(keyword.arg or ""))
            what = f"The keyword `{keyword.arg}` of {name}"
            _report(
                inquiry, node, callee.module, what, usage.locate_keyword(keyword), warning, advice
            )
    return None


def _warning(
    inquiry: Context, node: ast.Call, callee: ClassRef | FunctionRef, functions: list[FunctionRef]
) -> str | None:
    if callee.module.is_stub:
        # Only ty knows which overload the call picks, and a stub may deprecate just one.
        complaint = inquiry.scene.complaint_to(node.func, "deprecated")
        return complaint.message.partition("deprecated")[2].lstrip(": ") if complaint else None
    if isinstance(callee, ClassRef) and callee.definition.deprecation is not None:
        return callee.definition.deprecation
    for function in functions:
        # A base class may warn only those who use it directly.
        is_own = function is callee or function.owner is callee
        if is_own and all(variant.deprecation is not None for variant in function.variants):
            return function.variants[0].deprecation
    return None


def _check_served(
    inquiry: Context, module: Entity, name: str, node: ast.Attribute | ast.alias
) -> None:
    """A module's `__getattr__` is where packages keep old names alive with a warning."""
    catch_all = (
        module.catch_all
        if isinstance(module, ModuleRef) and module.shelf.role == "release"
        else None
    )
    warning = catch_all.served.get(name) if catch_all else None
    if warning is not None and isinstance(module, ModuleRef) and name not in module.summary.members:
        program = inquiry.scene.program
        place = (
            program.locate(node) if isinstance(node, ast.alias) else inquiry.usage.locate_name(node)
        )
        _report(
            inquiry, node, module, f"{module.name}.{name}", place, warning, way_forward(warning)
        )


def _report(
    inquiry: Context,
    node: ast.AST,
    module: ModuleRef,
    name: str,
    place: Location,
    warning: str,
    advice: str | None,
) -> None:
    if not inquiry.usage.index.expects_failure(node, "AttributeError"):
        product = inquiry.world.product(module)
        scene = inquiry.scene
        api = (
            api_name(scene, node.func, scene.entities(node.func)[0])
            if isinstance(node, ast.Call)
            else name
        )
        inquiry.facts.append(
            Deprecated(
                name=name, product=product, location=place, warning=warning, advice=advice, api=api
            )
        )


def _report_tombstone(
    inquiry: Context, node: ast.Call, callee: FunctionRef, name: str, message: str
) -> None:
    receiver = callee.receiver
    overridden = (
        callee.owner
        and not getattr(receiver, "exact", True)
        and inquiry.world.subclasses_defining(callee.owner, callee.name)
    )
    if not overridden and not inquiry.usage.index.expects_failure(node, "AttributeError"):
        product = inquiry.world.product(callee.module)
        inquiry.facts.append(
            MissingName(
                name=name,
                product=product,
                location=inquiry.usage.locate_name(node.func),
                proof=(f"all that is left of it raises an error: {message}",),
                confidence=0.99,
                change=ReleaseChange(
                    "removed", product.partition(" ")[0], "", advice=way_forward(message)
                ),
                api=api_name(inquiry.scene, node.func, callee),
            )
        )


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
