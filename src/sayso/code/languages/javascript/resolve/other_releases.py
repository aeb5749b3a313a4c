"""Finds the release that added or removed a missing name."""

from collections.abc import Callable

from msgspec import Struct

from sayso.code.facts.apis import ReleaseChange
from sayso.core.errors import UnavailableError
from sayso.packages import semver
from sayso.packages.npm import versions
from sayso.packages.npm.release import NpmRelease
from ..builtins import NODE_TYPES
from ..package_files.reader import PackageFiles

_MAX_FILES_FOR_FULL_SEARCH = 5000
"""Of a release with more files, only the series before it is fetched."""
_STRIDES = (1, 2, 3, 6, 12)
_Test = Callable[[str], bool]
"""Says whether a version has the name."""


class _Search(Struct):
    change: ReleaseChange | None


def find_change(
    package_files: PackageFiles, release: NpmRelease, key: str, has: Callable[[NpmRelease], bool]
) -> ReleaseChange | None:
    """Search other releases with `has`. `key` is its cache key. An outage gives None."""
    npm = package_files.npm

    def present(version: str) -> bool:
        return has(npm.release(release.name, version))

    try:
        package = npm.registry_for(release.name).package(release.name)
        if not package or not (latest := package.tags.get("latest")):
            return None

        def search() -> _Search:
            known = [each.version for each in package.releases]
            return _Search(_newer(release, latest, present) or _older(release, known, present))

        return package_files.cached(f"{release.key} {key} {latest}", _Search, search).change
    except UnavailableError:
        return None


def _newer(release: NpmRelease, latest: str, present: _Test) -> ReleaseChange | None:
    if semver.order(latest) <= semver.order(release.version) or not present(latest):
        return None
    return ReleaseChange("added", _product(release), _shown(release, latest))


def _older(release: NpmRelease, known: list[str], present: _Test) -> ReleaseChange | None:
    now = versions.series(release.version)
    earlier = [
        each
        for each in reversed(versions.last_of_each_series(known))
        if semver.order(each) < semver.order(release.version) and versions.series(each) != now
    ]
    # The many minors before 1.0 are one series, to anyone who has left them behind.
    stable = [each for each in earlier if not each.startswith("0.")]
    earlier = earlier if now.startswith("0.") else earlier[: len(stable) + 1]
    steps = [release.version, *earlier]
    strides = _STRIDES[:1] if len(release.paths) > _MAX_FILES_FOR_FULL_SEARCH else _STRIDES
    lacking = 0
    for having in sorted({min(stride, len(earlier)) for stride in strides} - {0}):
        if not present(steps[having]):
            lacking = having
            continue
        while having - lacking > 1:
            middle = (having + lacking) // 2
            lacking, having = (lacking, middle) if present(steps[middle]) else (middle, having)
        series = versions.series(steps[lacking])
        return ReleaseChange("removed", _product(release), _shown(release, steps[having]), series)
    return None


def _product(release: NpmRelease) -> str:
    return "Node.js" if release.name == NODE_TYPES else release.name


def _shown(release: NpmRelease, version: str) -> str:
    return versions.series(version) if release.name == NODE_TYPES else version
