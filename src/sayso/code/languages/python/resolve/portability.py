"""Uses that work here and now, but lean on one operating system or on a package's insides."""

import ast
import re

from sayso.code.facts.apis import PlatformOnly, PrivateUse
from sayso.code.languages.python.resolve.context import Context
from sayso.code.languages.python.symbols.entities import ClassRef, Entity, Gap, Instance, ModuleRef
from sayso.core.report import Location

_ASKS_FOR_PLATFORM = re.compile(r"\b(?:sys\.platform|os\.name|platform\.system)\b")
_PRIVATE = re.compile(r"_[^\W_]\w*(?<!_)")


def look_up_fragile_uses(inquiry: Context) -> None:
    scene, usage = inquiry.scene, inquiry.usage
    for node in usage.attributes:
        [owner, *others] = scene.entities(node.value)
        if not others and (isinstance(owner, ModuleRef) or _PRIVATE.fullmatch(node.attr)):
            _check(inquiry, node, owner, node.attr)
    for statement in usage.index.import_statements:
        if isinstance(statement, ast.ImportFrom):
            module = inquiry.world.source.module(scene.reader.absolute(statement))
            for alias in statement.names:
                _check(inquiry, alias, module, alias.name)


def _check(inquiry: Context, node: ast.Attribute | ast.alias, owner: Entity, name: str) -> None:
    owner = owner.of if isinstance(owner, Instance) else owner
    if not isinstance(owner, ModuleRef | ClassRef):
        return
    module = owner if isinstance(owner, ModuleRef) else owner.module
    shown = f"{owner.name}.{name}"
    if module.shelf.role == "stdlib":
        platforms = module.summary.platforms.get(name) if owner is module else None
        if platforms and not _is_guarded(inquiry, node, name):
            place = _place(inquiry, node)
            inquiry.facts.append(PlatformOnly(name=shown, platforms=platforms, location=place))
    elif module.shelf.role != "project" and _is_private(node, owner, name):
        product, place = inquiry.world.product(module), _place(inquiry, node)
        inquiry.facts.append(PrivateUse(name=shown, product=product, location=place))


def _is_guarded(inquiry: Context, node: ast.AST, name: str) -> bool:
    usage = inquiry.usage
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
        return bool(from_inside or is_marked) and owner.member(name) not in (Gap.ABSENT, Gap.HIDDEN)
    homes = (each for each in owner.ancestors() if name in each.definition.members)
    home = next(homes, None)
    return home is not None and home.module.shelf.role != "stdlib"


def _place(inquiry: Context, node: ast.Attribute | ast.alias) -> Location:
    usage = inquiry.usage
    return usage.program.locate(node) if isinstance(node, ast.alias) else usage.locate_name(node)
