"""Picks the stub package that describes a release."""

from packaging.version import Version

from sayso.packages.pypi import names
from sayso.packages.pypi.project import IndexProject, NotCarriedError
from sayso.packages.pypi.selection import parsed
from . import versions
from .graph import DependencyGraph, Node

# Their own annotations are partial, whatever marker they ship.
_ALWAYS_STUBBED = ("pandas", "scipy")
_FIRST_CALENDAR_YEAR = 2000


def stubs_for(node: Node, graph: DependencyGraph) -> Node | None:
    row = names.stub_package(node.name)
    if not row or (node.listing.layout.typed and node.name not in _ALWAYS_STUBBED):
        return None
    name, first = row
    try:
        project = None if name in graph.private else graph.index.project(name)
    except NotCarriedError:
        return None
    if project is None or project.quarantined:
        return None
    live = versions.not_yanked(project, project.releases)
    version = _describing(node, project, [v for v in live if parsed(v) >= Version(first)])
    return Node(project, graph.listing(project, version), "newest") if version else None


def _describing(node: Node, stubs: IndexProject, offered: list[str]) -> str | None:
    """Pick the stubs for this release. Those for another would invent and hide names."""
    release = parsed(node.listing.version)
    series = [v for v in offered if _series(parsed(v)) == _series(release)]
    if series:
        same_patch = [v for v in series if parsed(v).micro <= release.micro]
        versioned_by_patch = all(len(parsed(v).release) > 3 for v in series)
        return (same_patch if same_patch and versioned_by_patch else series)[-1]
    if release.major >= _FIRST_CALENDAR_YEAR:
        return None
    dated = [version for version in offered if parsed(version).major >= _FIRST_CALENDAR_YEAR]
    later = (v for v in node.project.releases if _series(parsed(v)) > _series(release))
    successors = [version for version in later if not parsed(version).is_prerelease]
    if successors:
        end = node.project.uploaded(successors[0]) or 0
        dated = [version for version in dated if (stubs.uploaded(version) or end) < end]
    own_series = (v for v in node.project.releases if _series(parsed(v)) == _series(release))
    start = node.project.uploaded(next(own_series)) or 0
    dated = [version for version in dated if (stubs.uploaded(version) or start) >= start]
    return dated[-1] if dated else None


def _series(version: Version) -> tuple[int, int]:
    return version.major, version.minor
