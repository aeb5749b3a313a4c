"""Looks one name and requirement up in a registry, in any ecosystem."""

from itertools import takewhile

from sayso.code.facts import packages as facts
from sayso.packages.interface import Package, Registry, Release

_NEAREST = 3


def look_up(
    registry: Registry, name: str, requirement: str, *, since: float, joiner: str = "@"
) -> tuple[Release | None, facts.PackageFact | None]:
    """The release that an installer would take, and what is wrong, if anything.

    An empty requirement takes any release. Both are None for one that cannot be read. `since`
    is when the check began: no older cached answer proves an absence. Raises UnavailableError.
    """
    package = registry.package(name)
    release, fact = _choose(registry, name, package, requirement, joiner)
    if isinstance(fact, facts.AbsentVersion | facts.Yanked):
        return _choose(registry, name, registry.package(name, since), requirement, joiner)
    return release, fact


def _choose(
    registry: Registry, name: str, package: Package | None, requirement: str, joiner: str
) -> tuple[Release | None, facts.PackageFact | None]:
    if package is None:
        return None, facts.AbsentPackage(name, registry.label)
    if package.state == "quarantined":
        return None, facts.Quarantined(name, registry.label, package.reason, None)
    if package.state == "security holder":
        return None, facts.SecurityHolder(name, registry.label)
    if package.state == "unpublished":
        return None, facts.Unpublished(name, registry.label, package.reason)
    if not package.releases:
        return None, facts.AbsentPackage(name, registry.label, registered=True)

    live = [each for each in package.releases if each.yanked is None]
    newest = _preferred(package, live or list(package.releases))
    fitting = _fitting(registry, package, requirement)
    if fitting is None:
        return None, None
    if not fitting:
        nearest = _nearest(requirement, live, newest)
        return None, facts.AbsentVersion(name, requirement, nearest, newest.version, joiner)
    chosen = _preferred(package, [each for each in fitting if each.yanked is None] or fitting)
    if chosen.yanked is not None:
        nearest = _nearest(chosen.version, live, newest)
        return chosen, facts.Yanked(name, chosen.version, chosen.yanked, False, nearest, joiner)
    if chosen.deprecated is not None:
        supported = newest.version if newest.deprecated is None else None
        return chosen, facts.DeprecatedPackage(name, chosen.version, chosen.deprecated, supported)
    return chosen, None


def _fitting(registry: Registry, package: Package, requirement: str) -> list[Release] | None:
    if not requirement:
        return list(package.releases)
    if requirement in package.tags:
        return [each for each in package.releases if each.version == package.tags[requirement]]
    verdicts = [registry.satisfies(each.version, requirement) for each in package.releases]
    if all(verdict is None for verdict in verdicts):
        return None
    return [each for each, fits in zip(package.releases, verdicts, strict=True) if fits]


def _preferred(package: Package, releases: list[Release]) -> Release:
    """What the registry calls its latest, else the newest that nobody advises against."""
    latest = package.tags.get("latest")
    tagged = [each for each in releases if each.version == latest]
    return (tagged or [each for each in releases if each.deprecated is None] or releases)[-1]


def _nearest(requirement: str, releases: list[Release], newest: Release) -> tuple[str, ...]:
    """The newest versions among those that share the most leading numbers with the one wanted."""

    def in_common(version: str) -> int:
        parts = (text.lstrip("^~=<>[( v").split(".") for text in (version, requirement))
        return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(*parts, strict=False))))

    shared = {each.version: in_common(each.version) for each in reversed(releases)}
    most = max(shared.values(), default=0)
    if not most:
        return (newest.version,) if releases else ()
    return tuple(version for version, count in shared.items() if count == most)[:_NEAREST]
