"""Unpacks the imported releases, their stubs, and as much else as those need to be understood."""

from collections.abc import Iterable, Iterator

from sayso.core.errors import UnavailableError
from sayso.core.report import Unchecked
from sayso.packages.parallel import attempt_all
from sayso.packages.pypi import names
from sayso.packages.pypi.release import UnpackedRelease
from sayso.packages.pypi.store import release_key
from .. import stdlib
from .graph import DependencyGraph, Node
from .stubs import stubs_for

# More would hold more parts of archives in memory than they gain in speed.
_AT_ONCE = 4
_SAME_BUILD_OVERLAP = 0.9


class SitePackages:
    def __init__(self, graph: DependencyGraph) -> None:
        self._graph = graph
        self._included: dict[str, Node] = {}
        self._described: dict[str, str] = {}
        self.keys: dict[str, str] = {}
        """The store's key for each distribution that was unpacked."""
        self.unchecked: list[Unchecked] = []
        self.failures: dict[str, Unchecked] = {}
        """Why a distribution could not be unpacked."""

    def fill(self, imported: Iterable[Node]) -> None:
        level = list(dict.fromkeys(imported))
        for node, stubs in attempt_all(lambda node: stubs_for(node, self._graph), level).items():
            if isinstance(stubs, UnavailableError):
                self.unchecked.append(self._graph.record_outage(node.name, stubs))
            elif stubs:
                self._described[stubs.name] = node.name
                level.append(stubs)
        while level:
            self._included |= {node.name: node for node in level}
            unpacked = attempt_all(self._unpack, level, _AT_ONCE)
            level = []
            for node, release in unpacked.items():
                if isinstance(release, UnavailableError):
                    self.failures[node.name] = self._graph.record_outage(node.name, release)
                    self.unchecked.append(self.failures[node.name])
                    continue
                self.keys[node.name] = release_key(node.listing, self._described.get(node.name))
                for needed in self._needed_by(node, release):
                    if self._adds_something(needed):
                        self._included[needed.name] = needed
                        level.append(needed)

    def _unpack(self, node: Node) -> UnpackedRelease:
        return self._graph.index.store.unpack(node.listing, self._described.get(node.name))

    def _needed_by(self, node: Node, release: UnpackedRelease) -> Iterator[Node]:
        graph = self._graph
        imports = {x for x in release.imports if not stdlib.in_stdlib(x, graph.query.python)}
        # A dependency may add to the release's own package without being imported by it.
        imports |= release.provides
        # What it imports only optionally counts when the project has it anyway.
        spelled = set(map(names.canonical, imports))
        optional = [
            name
            for name in graph.declared
            if name in spelled or not imports.isdisjoint(names.modules_of(name))
        ]
        wanted = [*graph.dependencies(node), *optional]
        for each in graph.nodes(wanted):
            if not each.listing.layout.provides and not each.listing.layout.describes:
                wanted += graph.dependencies(each)  # A metapackage.
        for each in graph.nodes(wanted):
            roots = each.listing.layout.provides | each.listing.layout.describes
            if any(root.partition(".")[0] in imports for root in roots):
                yield each
        # Stubs get by without a dependency, which leaves only some of their types unknown.
        if node.name not in self._described:
            self.unchecked += [graph.record_outage(x) for x in wanted if x in graph.failures]
        elif any(name in graph.failures for name in wanted):
            graph.met_outage = True

    def _adds_something(self, node: Node) -> bool:
        """Whether it is new, and not just another build of a release that is included."""
        if node.name in self._included:
            return False
        layout = node.listing.layout
        others = (each.listing.layout for each in self._included.values())
        return not any(
            layout.provides & other.provides
            and len(layout.paths & other.paths) > _SAME_BUILD_OVERLAP * len(layout.paths)
            for other in others
        )
