"""The Python indexes behind the interface that all registries share."""

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion

from sayso.packages.interface import Package, Release, State
from sayso.packages.pypi.index import Index


class PyPI:
    """The indexes as a `Registry`. The Python check needs files too, so it uses `Index`."""

    def __init__(self, index: Index) -> None:
        self._index = index

    @property
    def label(self) -> str:
        return self._index.label

    def package(self, name: str, since: float | None = None) -> Package | None:
        if (project := self._index.project(name, since)) is None:
            return None
        releases = tuple(
            Release(v, max(file.yanked or "" for file in files) if project.is_yanked(v) else None)
            for v, files in project.releases.items()
        )
        state: State = "quarantined" if project.quarantined else "active"
        return Package(project.name, releases, state, project.status_reason)

    def satisfies(self, version: str, requirement: str) -> bool | None:
        try:
            return SpecifierSet(requirement).contains(version, prereleases=True)
        except (InvalidSpecifier, InvalidVersion):
            return None
