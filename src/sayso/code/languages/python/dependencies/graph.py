"""The distributions that one query leads to, each looked up once and only when needed."""

import time
from collections.abc import Iterable, Iterator

from msgspec import Struct
from packaging.specifiers import SpecifierSet

from sayso.core.errors import UnavailableError
from sayso.core.limits import MEGABYTE
from sayso.core.report import Unchecked
from sayso.core.unknowns import unchecked_after
from sayso.packages.interface import UnconfirmedAbsenceError
from sayso.packages.parallel import attempt_all
from sayso.packages.pypi import names, selection, vendors
from sayso.packages.pypi.index import Index
from sayso.packages.pypi.listing import Listing
from sayso.packages.pypi.project import IndexProject
from . import markers, versions
from .query import ChosenBy, DependencyQuery, RequirementKey

# Some distributions depend on hundreds of others.
_MAX_DISTRIBUTIONS = 600
_LARGE_SDIST = 20 * MEGABYTE


class Node(Struct, frozen=True, eq=False):
    """A project, with the release that was chosen for it."""

    project: IndexProject
    listing: Listing
    chosen_by: ChosenBy

    @property
    def name(self) -> str:
        return self.project.name


class DependencyGraph:
    def __init__(self, query: DependencyQuery, index: Index) -> None:
        self.query = query
        self.index = index
        self.started = time.time()
        self.installed = {names.canonical(each.name): each for each in query.installed}
        self.private = {each.name for each in query.requirements if is_private(each)}
        self.private |= {each.name for each in query.claimed if is_private(each)}
        self.private |= {name for name, each in self.installed.items() if each.private}
        from_vendors = {e.name for e in query.requirements if e.provenance == "vendor index"}
        self.hides_modules = bool(self.private - from_vendors)
        """A private distribution may provide any import."""
        self.failures: dict[str, UnavailableError] = {}
        self.met_outage = False
        self._projects: dict[str, IndexProject | None] = {}
        self._nodes: dict[str, Node | None] = {}
        self._asked: dict[str, list[RequirementKey]] = {}
        self._inherited: dict[str, list[SpecifierSet]] = {}
        self._extras: dict[str, frozenset[str]] = {}

        usable = [each for each in query.requirements if each.role != "tool" and each.name]
        for each in sorted(usable, key=self._precedence):
            if markers.applies_somewhere(each.marker, query.python):
                self._asked.setdefault(each.name, []).append(each)
                self._add_extras(each.name, each.extras)
        self.declared = list(dict.fromkeys(e.name for e in usable if e.role == "install"))
        self.locked = list(dict.fromkeys(e.name for e in usable if e.role == "lock"))

    def projects(self, wanted: Iterable[str]) -> dict[str, IndexProject | None]:
        """Fetch projects; None for an absent one. Private and failed names are left out."""
        wanted = [name for name in wanted if name not in self.private]
        new = [name for name in wanted if name not in self._projects and name not in self.failures]
        results = attempt_all(self.index.project, new)
        if any(isinstance(result, IndexProject) for result in results.values()):
            # Serving one project may be the only way in which an index shows its health.
            doubted = [n for n, r in results.items() if isinstance(r, UnconfirmedAbsenceError)]
            results |= attempt_all(self.index.project, doubted)
        for name, result in results.items():
            if isinstance(result, UnavailableError):
                self.failures[name] = result
            else:
                self._projects[name] = result
        return {name: self._projects[name] for name in wanted if name in self._projects}

    def nodes(self, wanted: Iterable[str]) -> list[Node]:
        """Return the chosen releases that can be read. `failures` explains the outages."""
        wanted = list(dict.fromkeys(wanted))
        new = self.projects(n for n in wanted if n not in self._nodes and n not in self.failures)
        readable = [p for p in new.values() if p and p.releases and not p.quarantined]
        self._nodes |= dict.fromkeys(new)
        for project, result in attempt_all(self._choose, readable).items():
            if isinstance(result, UnavailableError):
                self.failures[project.name] = result
            else:
                self._nodes[project.name] = result
                self.dependencies(result)
        return [node for name in wanted if (node := self._nodes.get(name))]

    def node(self, name: str) -> Node | None:
        return next(iter(self.nodes([name])), None)

    def dependencies(self, node: Node) -> list[str]:
        """Return the names that a release needs. Its bounds apply to later choices."""
        found: dict[str, None] = {}
        extras = None
        while extras != self._extras.get(node.name, frozenset()):  # `all` often names others.
            extras = self._extras.get(node.name, frozenset())
            requires = node.listing.metadata.requires
            for requirement in markers.dependencies(requires, self.query.python, extras):
                name = names.canonical(requirement.name)
                self._add_extras(name, map(names.canonical, requirement.extras))
                bounds = self._inherited.setdefault(name, [])
                if requirement.specifier and not any(b is requirement.specifier for b in bounds):
                    bounds.append(requirement.specifier)
                if name != node.name:
                    found[name] = None
        return list(found)

    def levels(self, roots: Iterable[str]) -> Iterator[list[str]]:
        """Yield the roots, then their dependencies, and so on, reading each level lazily."""
        level = list(dict.fromkeys(roots))
        seen = set(level)
        while level and len(seen) < _MAX_DISTRIBUTIONS:
            yield level
            nodes = self.nodes(self.without_large_sdists(level))
            below = (name for node in nodes for name in self.dependencies(node))
            level = [name for name in dict.fromkeys(below) if name not in seen]
            seen.update(level)

    def without_large_sdists(self, wanted: list[str]) -> list[str]:
        """Leave out those that come only as a source archive too large to fetch on a guess."""
        large = {
            name
            for name, project in self.projects(wanted).items()
            if project and project.releases and name not in self._nodes
            if all(
                not file.is_wheel and (file.size or 0) > _LARGE_SDIST
                for file in next(reversed(project.releases.values()))
            )
        }
        return [name for name in wanted if name not in large]

    def loaded(self) -> list[Node]:
        return [node for node in self._nodes.values() if node]

    def record_outage(self, name: str, error: UnavailableError | None = None) -> Unchecked:
        """Record that the plan lacks something that it needed; by default, for a failed fetch."""
        self.met_outage = True
        return unchecked_after(error or self.failures[name], f"package {name}")

    def is_pinned(self, name: str) -> bool:
        return any(map(versions.is_pin, self._specifiers(name)))

    def listing(self, project: IndexProject, version: str) -> Listing:
        file = selection.best_file(project.releases[version], self.query.python)
        return self.index.store.listing(project.name, version, file)

    def _choose(self, project: IndexProject) -> Node:
        name = project.name
        specifiers = self._specifiers(name)
        chosen_by: ChosenBy = "pin" if self.is_pinned(name) else "newest"
        if chosen_by != "pin" and name in self.installed:
            present = versions.parse_specifier(f"=={self.installed[name].version.split('+')[0]}")
            if present:
                specifiers, chosen_by = [present], "environment"
        if specifiers and not selection.matching(project, specifiers[0]):
            project = self.index.project(name, since=self.started) or project
            if not project.releases:
                raise UnavailableError("its releases were withdrawn")
        version = versions.pick(project, specifiers + self._inherited.get(name, []), self.query)
        return Node(project, self.listing(project, version), chosen_by)

    def _specifiers(self, name: str) -> list[SpecifierSet]:
        parsed = (versions.parse_specifier(each.specifier) for each in self._asked.get(name, []))
        return sorted(filter(None, parsed), key=lambda specifier: not versions.is_pin(specifier))

    def _precedence(self, wanted: RequirementKey) -> tuple[bool, bool]:
        return not markers.applies(wanted.marker, self.query.python), wanted.role == "lock"

    def _add_extras(self, name: str, extras: Iterable[str]) -> None:
        self._extras[name] = self._extras.get(name, frozenset()).union(extras)


def is_private(wanted: RequirementKey) -> bool:
    """Whether asking the index about it would give a name away, or reach the wrong project."""
    if may_come_from_elsewhere(wanted):
        return not names.is_well_known(wanted.name)
    return wanted.provenance not in ("index", "vendor index")


def may_come_from_elsewhere(wanted: RequirementKey) -> bool:
    """Whether an index that the project adds may have it, or a version of it."""
    if wanted.provenance == "vendor index":
        return vendors.may_offer(wanted.name) or "+" in wanted.specifier
    return wanted.provenance == "extra index"
