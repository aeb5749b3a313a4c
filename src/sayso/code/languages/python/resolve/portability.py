"""Finds uses that depend on one operating system or on a package's private names."""

import ast
import re

from sayso.code.facts.apis import PlatformOnly, PrivateUse
from ..symbols.entities import ClassRef, Entity, Instance, ModuleRef, is_defined
from .context import LookupContext

_ASKS_FOR_PLATFORM = re.compile(r"\b(?:sys\.platform|os\.name|platform\.system)\b")
_PRIVATE = re.compile(r"_[^\W_]\w*(?<!_)")


def look_up_portability(context: LookupContext) -> None:
    model, usage = context.model, context.usage
    for node in usage.attributes:
        [owner, *others] = model.entities(node.value)
        if not others and (isinstance(owner, ModuleRef) or _PRIVATE.fullmatch(node.attr)):
            _check(context, node, owner, node.attr)
    for _, module, alias in context.imported_names():
        _check(context, alias, module, alias.name)


def _check(
    context: LookupContext, node: ast.Attribute | ast.alias, owner: Entity, name: str
) -> None:
    owner = owner.of if isinstance(owner, Instance) else owner
    if not isinstance(owner, ModuleRef | ClassRef):
        return
    module = owner.module
    shown = f"{owner.name}.{name}"
    if module.root.role == "stdlib":
        platforms = module.summary.platforms.get(name) if owner is module else None
        if platforms and not _is_guarded(context, node, name):
            place = context.usage.locate_name(node)
            context.facts.append(PlatformOnly(name=shown, platforms=platforms, location=place))
    elif module.root.role != "project" and _is_private(node, owner, name):
        product, place = context.search_path.product(module), context.usage.locate_name(node)
        context.facts.append(PrivateUse(name=shown, product=product, location=place))


def _is_guarded(context: LookupContext, node: ast.AST, name: str) -> bool:
    usage = context.usage
    errors = ("AttributeError", "ImportError")
    return (
        usage.provides(name)
        or any(usage.index.expects_failure(node, error) for error in errors)
        or any(map(_ASKS_FOR_PLATFORM.search, usage.program.lines))
    )


def _is_private(node: ast.AST, owner: ModuleRef | ClassRef, name: str) -> bool:
    if isinstance(owner, ModuleRef):
        from_inside = isinstance(node, ast.alias) and "._" in owner.name
        is_marked = _PRIVATE.fullmatch(name) and name not in (owner.summary.exports or ())
        return bool(from_inside or is_marked) and is_defined(owner.member(name))
    homes = (each for each in owner.ancestors() if name in each.definition.members)
    home = next(homes, None)
    return home is not None and home.module.root.role != "stdlib"
