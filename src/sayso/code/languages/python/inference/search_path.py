"""An environment's packages, opened for looking up."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal

from sayso.code.languages.python.dependencies.environment import Environment
from sayso.code.languages.python.project.unit import Unit
from sayso.code.languages.python.stdlib import show_version
from sayso.code.languages.python.symbols.entities import ClassRef, Entity, ModuleRef, Unresolved
from sayso.code.languages.python.symbols.model import Class
from sayso.code.languages.python.symbols.module_resolver import ModuleResolver
from sayso.code.languages.python.symbols.source_root import (
    ProjectFiles,
    SourceRoot,
    module_name,
    release_root,
    running_stdlib_root,
    typeshed_root,
)
from sayso.code.languages.python.ty.server import TypeDefinition
from sayso.core.cache import Cache

_TYPESHED = re.compile(r"/vendored/typeshed/\w+/stdlib/(.*)")
_MAX_FILES_SEARCHED = 60
_SHAPELESS = {"", "Any", "object", "super", "type"}


class SearchPath:
    """Shared by every program that has the same environment and no modules of its own."""

    def __init__(self, environment: Environment, store: Cache, project: Unit | None = None) -> None:
        self.environment = environment
        self.python = environment.python
        self.store = store
        self.typeshed = typeshed_root(store)
        self.own = [
            SourceRoot(ProjectFiles(project.modules, folder), "project", store, None)
            for folder in (project.roots or (".",) if project else ())
            if project
        ]
        self.packages = [release_root(release, store) for release in environment.releases]
        roots = [*self.own, self.typeshed, *self.packages]
        self.source = ModuleResolver(roots, self.python, prefer_stubs=False)
        self.stubs = ModuleResolver(roots, self.python, prefer_stubs=True)
        self._names: dict[TypeDefinition, tuple[str, str] | Literal[""] | None] = {}
        self._subclasses: dict[tuple[ClassRef, str], list[ClassRef]] = {}

    @cached_property
    def running_stdlib(self) -> ModuleResolver:
        """The source of the Python that runs sayso, and typeshed for its compiled modules."""
        roots = [running_stdlib_root(self.store), self.typeshed]
        return ModuleResolver(roots, self.python, prefer_stubs=False)

    def product(self, module: ModuleRef) -> str:
        """The release that a module belongs to, as users know it."""
        root = self.release_of(module)
        if root and root.release:
            return f"{root.release.name} {root.release.version}"
        if module.root.role == "stdlib":
            return f"Python {show_version(self.python)}"
        return "this project" if module.path else "this program"

    def release_of(self, module: ModuleRef) -> SourceRoot | None:
        """The module's package; for a module of a stub package, the package that it describes."""
        if module.root.role != "stubs":
            return module.root if module.root.role == "release" else None
        return self.provider(module.name)

    def package_of(self, module: ModuleRef) -> SourceRoot:
        """Return the module's release, or else the standard library or project that holds it."""
        return self.release_of(module) or module.root

    def provider(self, module: str) -> SourceRoot | None:
        for root in self.packages:
            provided = root.release.provides if root.release and root.role == "release" else ()
            if any(f"{module}.".startswith(f"{top}.") for top in provided):
                return root
        return None

    def has_stub_package(self, module: ModuleRef) -> bool:
        described = self.stubs.module(module.name)
        return isinstance(described, ModuleRef) and described.root.role == "stubs"

    def roots_extending(self, module: ModuleRef) -> list[SourceRoot]:
        """The module's own root and those that build on it, which may extend what it defines."""
        top = module.name.partition(".")[0]
        home = self.package_of(module)
        others = [
            root
            for root in self.packages
            if root.role == "release" and root.release and top in root.release.imports
        ]
        everyone = [root for root in self.packages if root.role == "release"]
        return list(dict.fromkeys([home, *self.own, *(everyone if top == "builtins" else others)]))

    def read_definitions(
        self, unions: Iterable[Iterable[TypeDefinition]], project_folder: str
    ) -> None:
        """Note what ty points to, while the files that it points into are there."""
        for union in unions:
            for place in union:
                if place.file and place not in self._names:
                    module = self._module_of(place.file.replace("\\", "/"), project_folder)
                    self._names[place] = module and (module, _class_at(place))

    def entity_at(self, place: TypeDefinition) -> Entity:
        """The class or module that ty points to."""
        found = self._names.get(place)
        if not found or found[0].startswith("ty_extensions"):
            return Unresolved.UNKNOWN
        module, name = found
        if (place.line, place.column) == (0, 0):
            return self.source.module(module)
        return self.find_class(module, name)

    def find_class(self, module: str, name: str) -> ClassRef | Unresolved:
        """The class as it runs if we have that, else as it is described."""
        if name in _SHAPELESS:
            return Unresolved.UNKNOWN
        if isinstance(running := self.source.find(module, name), ClassRef):
            return running
        if not isinstance(described := self.stubs.find(module, name), ClassRef):
            return Unresolved.UNKNOWN
        # Stubs may keep a class in a module that it has left, while the top still has it.
        top = module.partition(".")[0]
        exported = self.stubs.find(top, name)
        moved = self.source.find(top, name) if exported is described else None
        return moved if isinstance(moved, ClassRef) else described

    def subclasses_defining(self, base: ClassRef, name: str) -> list[ClassRef]:
        """The classes below `base` that have a member of this name, in any package at hand."""
        key = (base, name)
        found = self._subclasses.get(key)
        if found is None:
            found = list(self._search_subclasses(base, name))
            if base.module.path and len(self._subclasses) < 10_000:
                self._subclasses[key] = found
        return found

    def _search_subclasses(self, base: ClassRef, name: str) -> Iterator[ClassRef]:
        # Every package is in a built-in's circle, so only files that extend it directly are read.
        extends = re.compile(rf"class \w+\([^)]*\b(?i:{base.name})\b")
        for root in self.roots_extending(base.module):
            for path in root.names.files_defining(name)[:_MAX_FILES_SEARCHED]:
                if base.module.name == "builtins" and not extends.search(root.text(path)):
                    continue
                view = self.stubs if path.endswith(".pyi") else self.source
                for candidate in classes_in(view.module(module_name(path))):
                    if name in candidate.definition.members:
                        yield from self._heirs(candidate, base)

    def _heirs(self, owner: ClassRef, base: ClassRef) -> Iterator[ClassRef]:
        # The member may come from a mixin, which its neighbours combine with the base.
        for candidate in [owner, *classes_in(owner.module)]:
            keys = {each.key for each in candidate.ancestors()}
            if candidate.key != base.key and {base.key, owner.key} <= keys:
                yield candidate
                return

    def _module_of(self, file: str, project_folder: str) -> str | None:
        if vendored := _TYPESHED.search(file):
            return module_name(vendored[1])
        folders = [release.root.as_posix() + "/" for release in self.environment.releases]
        folders += sorted(
            (f"{project_folder}/{getattr(root.files, 'prefix', '')}" for root in self.own),
            key=len,
            reverse=True,
        )
        return next((module_name(file[len(r) :]) for r in folders if file.startswith(r)), None)


def classes_in(module: ModuleRef | Unresolved) -> Iterator[ClassRef]:
    for name, definitions in (
        module.summary.members.items() if isinstance(module, ModuleRef) else ()
    ):
        assert isinstance(module, ModuleRef)
        classes = [each for each in definitions if isinstance(each, Class)]
        found = module.member(name, inside=True) if classes else None
        if isinstance(found, ClassRef):
            yield found
        else:
            yield from (ClassRef(module, name, each) for each in classes)


def _class_at(place: TypeDefinition) -> str:
    try:
        with Path(place.file or "").open(encoding="utf-8-sig", errors="replace") as lines:
            line = next(text for number, text in enumerate(lines) if number == place.line)
    except (OSError, StopIteration):
        return ""
    word = re.match(r"\w+", line[place.column :])
    return word[0] if word and line[: place.column].strip() == "class" else ""
