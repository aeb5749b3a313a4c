"""The documentation of a name that a release lacks: where it went, and what is there instead."""

import re

from msgspec.structs import replace

from sayso.code.documentation import Documentation, Entry, history_of
from sayso.code.facts.apis import MissingName
from sayso.code.suggestions import nearest
from ..inference.search_path import SearchPath
from ..resolve import suggestions
from ..resolve.module_absence import tabled_advice
from ..symbols.entities import ModuleRef
from .lookup import NameMatch, find
from .pages import entry, public_names

_MAX_NEARBY = 5


def missing_page(
    search_path: SearchPath, found: NameMatch, product: str | None, fact: MissingName | None
) -> Documentation:
    """Document a missing name. Without the check's `fact`, its status is unknown."""
    change = fact.change if fact else None
    if change and not change.advice and isinstance(found.owner, ModuleRef):
        change = replace(change, advice=tabled_advice(found.owner, found.path[-1]))
    advice = change.advice if change else None
    advice = advice or (fact.lookalike.equivalent if fact and fact.lookalike else None)
    unseen = "the source does not show it, but it may be made at run time"
    notes = list(fact.proof) if fact else [unseen]
    if fact and fact.lookalike:
        notes += [f"it belongs to {fact.lookalike.home}", fact.lookalike.equivalent or ""]
    return Documentation(
        name=found.name,
        product=product,
        status="absent" if fact else "unknown",
        history=history_of(change),
        nearby=_nearby(search_path, found, advice or ""),
        notes=tuple(filter(None, notes)),
    )


def _nearby(search_path: SearchPath, found: NameMatch, advice: str) -> tuple[Entry, ...]:
    """Return what the advice names, the same name elsewhere in the package, and similar names."""
    owner, parent, name = found.owner, found.path[:-1], found.path[-1]
    if owner is None:
        return ()
    paths: list[tuple[str, ...]] = []
    for marked in re.findall(r"[`'\"]([\w.]+)|\b(\w+[._][\w.]*\w)|\b[Uu]se (\w+) ", advice):
        parts = tuple("".join(marked).strip(".").split("."))
        paths += [(*parent, *parts), (*parent[:-1], *parts), (parent[0], *parts)]
        paths += [(parent[0], *parts[1:])] if parts[1:] else []
    module = owner.module
    package = search_path.package_of(module)
    home = suggestions.public_module(search_path, package, name, near=".".join(parent))
    if home and home.partition(".")[0] == parent[0]:
        paths.append((*home.split("."), name))
    names = set(public_names(search_path, owner))
    while len(names) and (close := nearest(name, names)) and len(paths) < 40:
        names.remove(close)
        paths.append((*parent, close))
    real = (find(search_path, each) for each in dict.fromkeys(paths) if each[0] == parent[0])
    others: dict[object, NameMatch] = {}
    for each in real:
        if not each.is_missing and each.path != parent:
            key = (each.owner, each.path[-1])
            others[key] = min(others.get(key, each), each, key=lambda found: len(found.path))
    return tuple(entry(search_path, each) for each in list(others.values())[:_MAX_NEARBY])
