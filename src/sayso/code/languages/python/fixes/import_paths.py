"""Finds the public modules from which a package's function or class can be imported."""

from typing import NamedTuple

from ..inference.search_path import SearchPath
from ..symbols.entities import ClassRef, FunctionRef, ModuleRef
from ..symbols.source_root import SourceRoot, module_name

_MAX_FILES = 40


class ImportPath(NamedTuple):
    module: str
    entity: ClassRef | FunctionRef
    is_exported: bool
    """It is in an `__all__`, or a package re-exports it. Otherwise it may be only a helper."""


def import_paths(search_path: SearchPath, root: SourceRoot, name: str) -> list[ImportPath] | None:
    """Return one path for each distinct definition; None if there are too many files to read."""
    paths = root.names.files_defining(name)
    if len(paths) > _MAX_FILES:
        return None
    found: dict[tuple[str, str], ImportPath] = {}
    for path in paths:
        parts = module_name(path).split(".")
        defining = search_path.source.module(".".join(parts))
        if not isinstance(defining, ModuleRef) or name not in defining.summary.members:
            continue
        for end in range(1, len(parts) + 1):
            if home := _import_path(search_path, ".".join(parts[:end]), name):
                key = home.entity.module.name, home.entity.name
                if key not in found or (home.is_exported and not found[key].is_exported):
                    found[key] = home
    return list(found.values())


def only_import_path(search_path: SearchPath, root: SourceRoot, name: str) -> ImportPath | None:
    found_paths = import_paths(search_path, root, name) or []
    found_paths = [each for each in found_paths if each.is_exported] or found_paths
    return found_paths[0] if len(found_paths) == 1 else None


def _import_path(search_path: SearchPath, module: str, name: str) -> ImportPath | None:
    found = search_path.source.module(module)
    if not isinstance(found, ModuleRef) or any(part[0] == "_" for part in module.split(".")):
        return None
    entity, exports = found.member(name), found.summary.exports
    if not isinstance(entity, ClassRef | FunctionRef) or (exports and name not in exports):
        return None
    is_package = (found.path or "").rpartition("/")[2].startswith("__init__.")
    return ImportPath(module, entity, bool(exports) or is_package)
