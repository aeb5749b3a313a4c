"""Reads what a fix needs to know of a name, from the last release that had it."""

import re

from .deprecation import sole_successor
from .entities import ClassRef, Entity, FunctionRef, ModuleRef
from .model import Imported, ParamKind, Value


def positional_names(entity: Entity) -> tuple[str, ...] | None:
    """Return the positional parameters, without `self` and with `*` for `*args`.

    None when there is no one signature.
    """
    function = entity.member("__init__") if isinstance(entity, ClassRef) else entity
    if not isinstance(function, FunctionRef):
        return None
    lists = set()
    for variant in function.variants:
        taken = (each for each in variant.parameters if each.kind <= ParamKind.VAR_POSITIONAL)
        names = tuple("*" if each.kind == ParamKind.VAR_POSITIONAL else each.name for each in taken)
        has_self = function.owner and not variant.has_decorator("staticmethod")
        lists.add(names[1:] if has_self and names[:1] != ("*",) else names)
    longest = max(lists, key=len)
    return longest if all(each == longest[: len(each)] for each in lists) else None


def alias_of(owner: ModuleRef | ClassRef, name: str) -> str | None:
    """Return the public name of the same owner that this name was an alias of."""
    if isinstance(owner, ModuleRef):
        definitions = owner.summary.members.get(name)
    else:
        holders = (each.definition.members.get(name) for each in owner.ancestors())
        definitions = next(filter(None, holders), None)
    match definitions:
        case [Value([other]) | Imported(name=str(other))] if other != name and other[0] != "_":
            return other if other in owner.names() else None
    found = owner.member(name)  # It may have come through `import *`.
    if isinstance(found, FunctionRef | ClassRef) and name != found.name:
        is_alias = found.name[0] != "_" and owner.member(found.name) == found
        return found.name if is_alias else None
    return None


def renamed_keyword(function: FunctionRef, keyword: str, advice: str | None) -> str | None:
    """Return the keyword's new name, if the package says so or only passes the value on."""
    new = sole_successor(advice)
    if not new or "." in new:
        return None
    for decorator in function.variants[0].decorators:
        if {keyword, new} <= set(decorator.arguments):
            # pandas' `deprecate_kwarg` takes a `mapping` when the values changed too.
            return None if "mapping" in decorator.arguments else new
    text = re.sub(r"[\"']\s*\n\s*f?[\"']|\s+", " ", function.module.text)
    says_so = rf"\b{keyword}\b[^.]{{0,40}}(?:\d\.\d[^.]{{0,40}})?renamed (?:to|as)\W+{new}\b"
    passes_on = (
        rf"(?<![\w(,])(?<!, )_?{new}_? = (?:self\.)?{keyword}\b(?![.(\[]| (?:is|==|!=|[-+*/]) )"
    )
    return new if re.search(f"{says_so}|{passes_on}", text) else None
