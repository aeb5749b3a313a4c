"""The one place in a package from which a name can be imported, if there is only one."""

from typing import NamedTuple

from sayso.code.languages.python.resolve.search_path import SearchPath
from sayso.code.languages.python.symbols.entities import ClassRef, FunctionRef, ModuleRef
from sayso.code.languages.python.symbols.source_root import SourceRoot, module_name

_MAX_FILES = 40


class Home(NamedTuple):
    module: str
    entity: ClassRef | FunctionRef
    is_advertised: bool
    """It is in an `__all__`, or a package passes it on. Else it may be only a helper."""


def homes_in(world: SearchPath, shelf: SourceRoot, name: str) -> list[Home] | None:
    """One for each distinct function or class. None when there are too many files to read."""
    paths = shelf.words.files_defining(name)
    if len(paths) > _MAX_FILES:
        return None
    homes: dict[tuple[str, str], Home] = {}
    for path in paths:
        parts = module_name(path).split(".")
        defining = world.source.module(".".join(parts))
        if not isinstance(defining, ModuleRef) or name not in defining.summary.members:
            continue
        for end in range(1, len(parts) + 1):
            if home := _home(world, ".".join(parts[:end]), name):
                key = home.entity.module.name, home.entity.name
                if key not in homes or (home.is_advertised and not homes[key].is_advertised):
                    homes[key] = home
    return list(homes.values())


def only_home(world: SearchPath, shelf: SourceRoot, name: str) -> Home | None:
    homes = homes_in(world, shelf, name) or []
    homes = [each for each in homes if each.is_advertised] or homes
    return homes[0] if len(homes) == 1 else None


def _home(world: SearchPath, module: str, name: str) -> Home | None:
    found = world.source.module(module)
    if not isinstance(found, ModuleRef) or any(part[0] == "_" for part in module.split(".")):
        return None
    entity, exports = found.member(name), found.summary.exports
    if not isinstance(entity, ClassRef | FunctionRef) or (exports and name not in exports):
        return None
    is_package = (found.path or "").rpartition("/")[2].startswith("__init__.")
    return Home(module, entity, bool(exports) or is_package)
