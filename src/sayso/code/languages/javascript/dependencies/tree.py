"""The releases whose declarations a case needs, laid out as pnpm would lay them out."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain

from msgspec import Struct

from sayso.core.errors import UnavailableError
from sayso.packages.npm import names
from sayso.packages.npm.client import Npm
from sayso.packages.npm.release import NpmRelease
from sayso.packages.parallel import attempt_all
from ..builtins import NODE_TYPES

_MAX_RELEASES = 400


class DependencyTree(Struct, dict=True):
    dependencies: dict[NpmRelease, dict[str, NpmRelease]] = {}
    """For each release, those that its declarations import, by the name that they use."""
    failures: dict[str, UnavailableError] = {}

    @cached_property
    def links(self) -> dict[str, str]:
        """The folder of each dependency, by its place in a `node_modules`."""
        return {
            (release.home / "node_modules" / name).as_posix(): other.folder.as_posix()
            for release, others in self.dependencies.items()
            for name, other in {**others, release.name: release}.items()
        }


def build_tree(
    npm: Npm, roots: Iterable[NpmRelease], shared: Mapping[str, NpmRelease]
) -> DependencyTree:
    """Fetch all that the roots' declarations import. `shared` serves as everyone's peers."""

    def fetch(need: tuple[str, str, bool]) -> dict[str, NpmRelease]:
        name, requirement, is_peer = need
        release = (is_peer and shared.get(name)) or npm.find(name, requirement)
        if not release:
            return {}
        wants_types = is_peer and not name.startswith("@types/")
        types = wants_types and (shared.get(names.types_package(name)) or npm.types_for(release))
        return {name: release, **({types.name: types} if types else {})}

    tree = DependencyTree()
    level = list(dict.fromkeys(roots))
    while level:
        needs = {release: _needs(release, shared) for release in level}
        is_full = len(tree.dependencies) > _MAX_RELEASES
        found = attempt_all(fetch, [] if is_full else chain(*needs.values()))
        for release, of_release in needs.items():
            tree.dependencies[release] = {}
            for need in of_release:
                if isinstance(result := found.get(need, {}), UnavailableError):
                    tree.failures[need[0]] = result
                else:
                    tree.dependencies[release] |= result
        below = (other for release in level for other in tree.dependencies[release].values())
        level = [other for other in dict.fromkeys(below) if other not in tree.dependencies]
    return tree


def _needs(release: NpmRelease, shared: Mapping[str, NpmRelease]) -> list[tuple[str, str, bool]]:
    peers = release.table("peerDependencies").keys() - release.table("dependencies").keys()
    meta = release.manifest.get("peerDependenciesMeta")
    optional = meta.keys() if isinstance(meta, dict) else ()
    return [
        # Packages under @types ask for any version of one another, and mean the project's.
        (name, requirement, name in peers or (requirement == "*" and name in shared))
        for name, requirement in release.requires.items()
        if names.described_by(name) in release.typed_by
        and names.is_valid(name)
        and name != NODE_TYPES
        and (name in shared or name not in optional)
    ]
