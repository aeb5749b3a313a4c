"""Says what is wrong with an import that no release provides, where that can be known."""

from bisect import bisect_left

from sayso.code.facts.python_packages import PythonPackageFact, WrongImportName
from sayso.code.unknowns import MODULE_NOT_FOUND
from sayso.core.report import Unchecked
from sayso.packages.pypi import names
from sayso.packages.pypi.selection import parsed
from .graph import DependencyGraph, Node
from .query import ImportKey
from .requirements import uninstallable


def explain(
    need: ImportKey, guesses: list[str], graph: DependencyGraph
) -> PythonPackageFact | Unchecked:
    """Explain the import. `guesses` are the distributions that were tried, likeliest first."""
    top, same = need.top, names.canonical(need.top)
    if is_in_a_namespace(need, graph):
        parts = need.module.split(".")
        module = ".".join(parts[: 3 if names.is_shared(".".join(parts[:2])) else 2])
        reason = f"no known distribution provides this part of {top}"
        return MODULE_NOT_FOUND.entry(f"module {module}", reason=reason)

    name = same if same in guesses or not guesses else guesses[0]
    reason = f"the files of {name} do not show where it is"
    unknown = MODULE_NOT_FOUND.entry(f"module {top}", reason=reason)
    node = graph.node(name)
    if node is None:
        if name in graph.failures:
            return graph.record_outage(name)
        return uninstallable(name, graph.projects([name]).get(name), graph, top) or unknown
    listing, layout = node.listing, node.listing.layout
    # An sdist's layout is our own reading, and a `.pth` file can add any name.
    if not listing.file.is_wheel or not layout.provides:
        return unknown
    provides = tuple(sorted(layout.provides))
    if name == same and not layout.hooks_imports:
        return WrongImportName(name, listing.version, top, provides)
    if name != same and (removal := _removal(top, node, graph)):
        return WrongImportName(name, listing.version, top, provides, removal)
    return unknown


def is_in_a_namespace(need: ImportKey, graph: DependencyGraph) -> bool:
    """Whether several distributions share the top of its name."""
    roots = (root for node in graph.loaded() for root in node.listing.layout.provides)
    return names.is_shared(need.top) or any(root.startswith(f"{need.top}.") for root in roots)


def _removal(module: str, node: Node, graph: DependencyGraph) -> tuple[str, str] | None:
    """Return the last release with the module and the first without it, by bisection."""
    project, chosen = node.project, node.listing.version
    earlier = [
        version
        for version in graph.index.versions(node.name)
        if parsed(version) < parsed(chosen)
        and any(file.is_wheel for file in project.releases.get(version, ()))
    ]
    newest_first = [chosen, *reversed(earlier)]

    def holds(version: str) -> bool:
        return module in graph.listing(project, version).layout.provides

    lacking = 0
    while lacking < len(earlier):
        probe = min(4 * lacking + 1, len(earlier))
        if holds(newest_first[probe]):
            last = bisect_left(newest_first, True, lacking + 1, probe, key=holds)
            return newest_first[last], newest_first[last - 1]
        lacking = probe
    return None
