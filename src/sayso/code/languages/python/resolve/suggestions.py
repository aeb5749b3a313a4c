"""Suggests the nearest real name for one that does not exist."""

from sayso.code.suggestions import nearest
from ..inference.search_path import SearchPath
from ..symbols.entities import ClassRef, Entity, FunctionRef, ModuleRef, Unresolved, member_of
from ..symbols.model import Function, ParamKind
from ..symbols.signatures import after_binding
from ..symbols.source_root import SourceRoot, module_name

_MAX_SIGNATURE = 110
_MAX_FILES = 12


def nearest_member(owner: ModuleRef | ClassRef, label: str, name: str) -> str | None:
    close = nearest(name, owner.names())
    if close is None:
        return None
    return f"The nearest real name is `{describe(f'{label}.{close}', member_of(owner, close))}`."


def nearest_module(package: ModuleRef, name: str) -> str | None:
    modules = (module_name(path).rpartition(".") for path in package.root.files.paths)
    close = nearest(name, {last for parent, _, last in modules if parent == package.name})
    return f"The nearest real module is `{package.name}.{close}`." if close else None


def moved_hint(search_path: SearchPath, module: ModuleRef, name: str) -> str | None:
    """Say where the package, or one that it depends on, does have the name."""
    namesake = module.member(module.name.rpartition(".")[2])
    if isinstance(namesake, ClassRef) and not isinstance(namesake.member(name), Unresolved):
        return f"It belongs to the class: use `{module.name}.{namesake.name}.{name}`."
    home = search_path.package_of(module)
    needs = home.release.imports if home.release else frozenset()
    dependencies = [
        root
        for root in search_path.packages
        if root.role == "release" and root.release and root.release.provides & needs
    ]
    for root in (home, *dependencies):
        place = public_module(search_path, root, name, near=module.name)
        is_related = root.role != "stdlib" or (place or "").startswith(module.name)
        if place and place != module.name and is_related and (root is home or "." not in place):
            return f"`{name}` is in `{place}`: use `from {place} import {name}`."
    return None


def public_module(
    search_path: SearchPath, root: SourceRoot, name: str, near: str = ""
) -> str | None:
    """Return the shortest public module from which this function or class can be imported."""
    homes = set()
    for path in root.names.files_defining(name)[:_MAX_FILES]:
        defining = search_path.source.module(module_name(path))
        if not isinstance(defining, ModuleRef) or name not in defining.summary.members:
            continue
        if not isinstance(defining.member(name), ClassRef | FunctionRef):
            continue
        parts = defining.name.split(".")
        candidates = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
        candidates += ["collections.abc"] * (defining.name == "typing" and near == "collections")
        for candidate in candidates:
            is_public = not any(part.startswith("_") for part in candidate.split("."))
            found = search_path.source.find(candidate, name) if is_public else Unresolved.ABSENT
            if isinstance(found, ClassRef | FunctionRef):
                homes.add(candidate)
    return min(homes, key=lambda x: (not x.startswith(near), x.count("."), x), default=None)


def describe(name: str, entity: Entity) -> str:
    """Return the name, with its signature if it has one."""
    function = entity.member("__init__") if isinstance(entity, ClassRef) else entity
    if not isinstance(function, FunctionRef):
        return name
    return name if function.owner and function.owner.name == "object" else signature(name, function)


def signature(name: str, function: FunctionRef) -> str:
    fullest = max(function.variants, key=lambda variant: len(variant.parameters))
    parts = _parameter_texts(fullest, function.owner is not None)
    shown: list[str] = []
    for part in parts:
        if len(name) + sum(len(each) + 2 for each in shown) + len(part) > _MAX_SIGNATURE:
            shown.append("…")
            break
        shown.append(part)
    return f"{name}({', '.join(shown)})"


def _parameter_texts(function: Function, is_method: bool) -> list[str]:
    parameters = after_binding(function, is_method and not function.has_decorator("staticmethod"))
    texts: list[str] = []
    previous = None
    for each in parameters:
        if previous == ParamKind.POSITIONAL_ONLY and each.kind != previous:
            texts.append("/")
        has_star = previous in (ParamKind.KEYWORD_ONLY, ParamKind.VAR_POSITIONAL)
        if each.kind == ParamKind.KEYWORD_ONLY and not has_star:
            texts.append("*")
        stars = {ParamKind.VAR_POSITIONAL: "*", ParamKind.VAR_KEYWORD: "**"}.get(each.kind, "")
        texts.append(stars + each.name + (f"={each.default}" if each.default else ""))
        previous = each.kind
    return texts + ["/"] * (previous == ParamKind.POSITIONAL_ONLY)
