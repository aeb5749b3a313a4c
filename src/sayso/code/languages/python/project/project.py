"""The manifests of a case, and which of them apply in a folder."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache, reduce
from posixpath import basename, dirname, join, normpath

from msgspec import Struct
from msgspec.structs import replace

from sayso.code.unknowns import NOT_GIVEN
from sayso.core.report import Unchecked
from sayso.input.file_kinds import NOT_READ
from sayso.input.lines import lines_of
from sayso.input.walk import upwards
from ..manifests.indexes import stricter
from ..manifests.kinds import INSTALLER_SETTINGS, home_of, is_manifest, manifest_kind
from ..manifests.manifest import Manifest
from ..manifests.requirement import Provenance, Requirement
from ..manifests.requirements_file import read_requirements
from ..manifests.specifiers import canonical


class Declared(Struct, kw_only=True):
    """What the manifests say about the code in one folder."""

    requirements: list[Requirement] = []
    declares: bool = False
    python: str = ""
    sources: dict[str, Provenance] = {}
    index: Provenance = "index"
    """Where the project has its installer look for a name that a command adds."""


@lru_cache(maxsize=64)
def read_manifest(path: str, text: str) -> Manifest:
    """Batches repeat their manifests, hence the memory. Rare readers load on first use."""
    name = basename(path).lower()
    if text == NOT_READ:
        return Manifest(partial=True)
    if manifest_kind(path) == "lock":
        from ..manifests.locks import read_lock

        return read_lock(text, path)
    if manifest_kind(path) == "conda":
        from ..manifests.conda import read_environment

        return read_environment(lines_of(text), path)
    if name in ("setup.cfg", "setup.py"):
        from ..manifests.setup_files import read_setup_cfg, read_setup_py

        return read_setup_cfg(text, path) if name == "setup.cfg" else read_setup_py(text, path)
    if name in INSTALLER_SETTINGS:
        from ..manifests.installer_settings import read_installer_settings

        return read_installer_settings(text, path)
    if name == "pipfile":
        from ..manifests.poetry import read_pipfile

        return read_pipfile(lines_of(text), path)
    if name == "pyproject.toml":
        from ..manifests.pyproject import read_pyproject

        return read_pyproject(lines_of(text), path)
    return read_requirements(lines_of(text), path)


class Project:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.manifests: dict[str, Manifest] = {}
        self.unchecked: list[Unchecked] = []
        self._homes: dict[str, list[str]] = defaultdict(list)
        self._scopes: dict[str, Declared] = {}
        # The shortest name is the main list: requirements.txt before requirements-dev.txt.
        pending = sorted(filter(is_manifest, texts), key=lambda path: (len(path), path))
        for path in pending:
            self._homes[home_of(path)].append(path)
        for path in pending:
            if path not in self.manifests:
                self.manifests[path] = read_manifest(path, texts[path])
                for include in self.manifests[path].includes:
                    if include.path in texts:
                        pending.append(include.path)
                    else:
                        what = f"requirements in {include.path.rpartition('@')[2]}"
                        entry = NOT_GIVEN.entry(what, reason="that file was not given")
                        self.unchecked.append(entry)
        self._indexes: dict[str, Provenance] = {}
        self._follow_includes()
        self._follow_installer_settings()
        self.names = {canonical(found.name) for found in self.manifests.values() if found.name}
        self.roots = [
            normpath(join(dirname(path), root)).removeprefix(".")
            for path, manifest in self.manifests.items()
            for root in [*manifest.roots, *([".", "src"] if manifest.is_project else [])]
        ]

    def home(self, folder: str) -> str:
        """The nearest folder that has manifests."""
        return next((above for above in upwards(folder) if above in self._homes), "")

    def has_manifest(self, folder: str) -> bool:
        return self.home(folder) in self._homes

    def declared_in(self, folder: str) -> Declared:
        home = self.home(folder)
        if home not in self._scopes:
            self._scopes[home] = self._scope(home)
        return self._scopes[home]

    def listed_in(self, path: str) -> list[Requirement]:
        """A manifest's requirements, as the files that include it make them."""
        index = self._indexes.get(path, "index")
        if index == "index" and path not in self._pinning:
            return self.manifests[path].requirements
        pins = path in self._pinning
        return [
            replace(
                x, provenance=stricter(x.provenance, index), role="constraint" if pins else x.role
            )
            for x in self.manifests[path].requirements
        ]

    def placed(self, requirements: list[Requirement], scope: Declared) -> list[Requirement]:
        """Drop the project's own names, and apply the sources that it sets for the rest."""
        if not self.names and not scope.sources:
            return requirements
        return [
            replace(item, provenance=stricter(item.provenance, scope.sources.get(name, "index")))
            for item in requirements
            if (name := canonical(item.name)) not in self.names
            and not (item.is_this_folder and self.names)
        ]

    def added(self, requirements: list[Requirement], scope: Declared) -> list[Requirement]:
        """The same, for those that install commands name."""
        placed = self.placed(requirements, scope)
        return [replace(item, provenance=stricter(item.provenance, scope.index)) for item in placed]

    def _scope(self, home: str) -> Declared:
        scope, partial, inside, locked = Declared(), False, True, False
        for folder in upwards(home):
            paths = self._homes.get(folder, [])
            reached = self._reached(paths)
            given = [path for path in reached if path in self.manifests]
            manifests = [self.manifests[path] for path in given]
            requirements = [item for path in given for item in self.listed_in(path)]
            whole = self._pinning.issuperset(set(reached) - set(given))
            nearer = {canonical(item.name) for item in scope.requirements if item.specifier}
            # Above the project only a workspace's lock file and sources still count.
            scope.requirements += [
                item
                for item in requirements
                if (not locked if item.role == "lock" else inside)
                and not (nearer and canonical(item.name) in nearer)
            ]
            for path, manifest in zip(given, manifests, strict=True):
                scope.sources = manifest.sources | scope.sources
                if manifest_kind(path) == "project":
                    scope.index = stricter(scope.index, manifest.index)
                scope.python = scope.python or manifest.python
            if inside:
                scope.declares |= any(self.manifests[path].declares for path in paths)
                partial |= not whole or any(manifest.partial for manifest in manifests)
            inside &= not any(manifest.is_project for manifest in manifests)
            locked |= any(item.role == "lock" for item in requirements)
        scope.declares &= not partial
        scope.requirements = self.placed(scope.requirements, scope)
        return scope

    def _reached(self, paths: list[str]) -> list[str]:
        """The manifests and all that they include, whether given or not."""
        reached = list(paths)
        for path in reached:
            includes = self.manifests[path].includes if path in self.manifests else []
            reached += {include.path: None for include in includes if include.path not in reached}
        return reached

    def _follow_includes(self) -> None:
        includes = [item for manifest in self.manifests.values() for item in manifest.includes]
        installed = {include.path for include in includes if not include.constrains}
        self._pinning = {include.path for include in includes} - installed
        for start, manifest in self.manifests.items():
            if manifest.includes:
                # pip applies an index option to everything in one run, wherever it stands.
                run = [path for path in self._reached([start]) if path in self.manifests]
                index = reduce(stricter, (self.manifests[path].index for path in run))
                for path in run:
                    self._indexes[path] = stricter(self._indexes.get(path, "index"), index)

    def _follow_installer_settings(self) -> None:
        for settings, manifest in self.manifests.items():
            if basename(settings).lower() in INSTALLER_SETTINGS:
                for path in self.manifests:
                    if dirname(settings) in upwards(dirname(path)):
                        index = self._indexes.get(path, "index")
                        self._indexes[path] = stricter(index, manifest.index)
