"""Follows a dotted name through a release, as its documentation would spell it."""

import re
from typing import NamedTuple

from ..inference.search_path import SearchPath
from ..resolve import suggestions
from ..symbols.entities import ClassRef, Entity, FunctionRef, Instance, Unresolved, is_defined
from ..symbols.entities import ModuleRef as Module

Owner = Module | ClassRef


class NameMatch(NamedTuple):
    path: tuple[str, ...]
    """As far as it could be followed. The last name is `entity`, or is the one that is missing."""
    owner: Owner | None
    entity: Entity
    module: str
    """The longest part of the path that can be imported."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def is_missing(self) -> bool:
        return not is_defined(self.entity)


def find(search_path: SearchPath, path: tuple[str, ...]) -> NameMatch:
    found = NameMatch(path[:1], None, search_path.source.module(path[0]), path[0])
    for index, name in enumerate(path[1:], 2):
        owner = _as_owner(search_path, found)
        if owner is None and found.is_missing and (moved := _full_path(search_path, found)):
            # Reports name a method by package and class alone, as in `sklearn.KMeans.fit`.
            return find(search_path, (*moved, *path[index - 1 :]))
        if owner is None:
            hidden = NameMatch(path, None, Unresolved.HIDDEN, found.module)
            return found if found.is_missing else hidden
        entity = member(search_path, owner, name)
        dotted = ".".join(path[:index])
        is_module = isinstance(entity, Module) and entity.name == dotted
        found = NameMatch(path[:index], owner, entity, dotted if is_module else found.module)
    return found


def member(search_path: SearchPath, owner: Owner, name: str) -> Entity:
    """Look up a member in the source, or else in the stubs."""
    entity = owner.member(name)
    stub = stub_of(search_path, owner) if isinstance(entity, Unresolved) else None
    in_stub = stub.member(name) if stub else Unresolved.ABSENT
    # Stubs of their own package lag behind it, and keep names that are gone.
    is_stale = entity is Unresolved.ABSENT and stub and stub.module.root.role == "stubs"
    is_served = isinstance(owner, Module) and (owner.getattr_hook or owner.summary.is_dynamic)
    if not is_defined(in_stub) or (is_stale and not is_served):
        return entity
    return _as_written(search_path, in_stub)


def stub_of(search_path: SearchPath, owner: Owner) -> Owner | None:
    if isinstance(owner, Module):
        stub = search_path.stubs.module(owner.name)
    else:
        stub = search_path.stubs.find(owner.module.name, owner.name)  # type: ignore[assignment]
    return stub if isinstance(stub, Module | ClassRef) else None


def is_property(entity: Entity) -> bool:
    variants = entity.variants if isinstance(entity, FunctionRef) else ()
    # pandas calls its cached property `cache_readonly`.
    return any(re.search("propert|cache_readonly", d.name) for v in variants for d in v.decorators)


def _as_written(search_path: SearchPath, entity: Entity) -> Entity:
    """Find the source of what a lazy package lists in a stub."""
    if not isinstance(entity, ClassRef | FunctionRef) or not entity.module.is_stub:
        return entity
    path = entity.path if isinstance(entity, FunctionRef) else entity.name
    written = search_path.source.find(entity.module.name, path)
    return written if isinstance(written, ClassRef | FunctionRef) else entity


def _as_owner(search_path: SearchPath, found: NameMatch) -> Owner | None:
    """Return the module or class to search next; for `Series.str` or `os.environ`, its class."""
    entity = found.entity
    if isinstance(entity, Instance):
        return entity.of
    if isinstance(entity, Module | ClassRef):
        return entity
    if is_property(entity):
        assert isinstance(entity, FunctionRef)
        results = (entity.evaluate(each) for v in entity.variants for each in v.results)
        if cls := next((each for each in results if isinstance(each, ClassRef)), None):
            return cls
    if found.owner is None or found.is_missing:
        return None
    # The class is named in the statement that binds it.
    owners = found.owner.ancestors() if isinstance(found.owner, ClassRef) else [found.owner]
    for module in (each.module for each in owners):
        for bound in re.findall(rf"(?m)^ *{found.path[-1]}(?::| =) (.*)", module.text):
            named = (module.evaluate((word,)) for word in re.findall(r"\w+", bound)[::-1])
            classes = (each for each in named if isinstance(each, ClassRef))
            if cls := next((each for each in classes if each.module.name != "builtins"), None):
                return cls
    return None


def _full_path(search_path: SearchPath, found: NameMatch) -> tuple[str, ...] | None:
    name, owner = found.path[-1], found.owner
    if not isinstance(owner, Module) or len(found.path) != 2:
        return None
    package = search_path.package_of(owner)
    home = suggestions.public_module(search_path, package, name, near=owner.name)
    return (*home.split("."), name) if home and home.startswith(f"{owner.name}.") else None
