"""Checks that each requirement's project, version and extras exist."""

from collections.abc import Iterator
from typing import NamedTuple

from packaging.specifiers import SpecifierSet

from sayso.code.facts import packages, python_packages
from sayso.code.facts.python_packages import PythonPackageFact
from sayso.code.unknowns import PRIVATE_PACKAGE, UNREAD_REQUIREMENT
from sayso.core.errors import UnavailableError
from sayso.core.report import Unchecked
from sayso.packages.parallel import map_all
from sayso.packages.pypi import names, selection
from sayso.packages.pypi.project import IndexProject
from .. import stdlib
from . import markers, versions
from .graph import DependencyGraph, may_come_from_elsewhere
from .query import RequirementKey
from .typosquatting import find_typosquat

INSTALLED_ELSEWHERE = PRIVATE_PACKAGE.because(
    "it is installed, but not from a release that the index has"
)

_ORIGINS = {
    "path": "it comes from a path",
    "url": "it comes from an address",
    "private index": "it comes from a private index",
    "vendor index": "it may come from an index that the project adds",
    "extra index": "it may come from an index that the project adds",
}


class RequirementResults(NamedTuple):
    answered: list[RequirementKey]
    facts: list[tuple[RequirementKey, PythonPackageFact]]
    unread: list[tuple[RequirementKey, Unchecked]]


def check_requirements(graph: DependencyGraph) -> RequirementResults:
    found: list[tuple[RequirementKey, PythonPackageFact]] = []
    unchecked: list[tuple[RequirementKey, Unchecked]] = []
    public: list[RequirementKey] = []
    for wanted in graph.query.claimed:
        if not wanted.name:
            if wanted.provenance == "url":
                entry = PRIVATE_PACKAGE.entry("a package with no name", reason=_ORIGINS["url"])
                unchecked.append((wanted, entry))
        elif wanted.name in graph.private:
            unchecked.append((wanted, private_package(wanted.name, graph)))
        elif wanted.role in ("install", "tool") and is_standard(wanted.name, graph):
            if markers.applies_somewhere(wanted.marker, graph.query.python):
                python = stdlib.show_version(graph.query.python)
                found.append((wanted, python_packages.StandardName(wanted.name, python)))
        else:
            public.append(wanted)

    projects = graph.projects(wanted.name for wanted in public)

    def check(wanted: RequirementKey) -> Iterator[PythonPackageFact | Unchecked]:
        try:
            if wanted.name not in projects:
                raise graph.failures[wanted.name]
            yield from _check(wanted, projects[wanted.name], graph)
        except UnavailableError as error:
            yield graph.record_outage(wanted.name, error)

    checked = map_all(lambda wanted: list(check(wanted)), public)
    for wanted, results in checked.items():
        unchecked += [(wanted, each) for each in results if isinstance(each, Unchecked)]
        found += [(wanted, result) for result in results if not isinstance(result, Unchecked)]
    unread = {wanted for wanted, _ in unchecked}
    return RequirementResults([each for each in checked if each not in unread], found, unchecked)


def private_package(name: str, graph: DependencyGraph) -> Unchecked:
    every = (*graph.query.requirements, *graph.query.claimed)
    origins = (_ORIGINS.get(each.provenance) for each in every if each.name == name)
    reason = next(filter(None, origins), "it was installed from a path or an address")
    return PRIVATE_PACKAGE.entry(f"package {name}", reason=reason)


def is_standard(name: str, graph: DependencyGraph) -> bool:
    """Whether it names a standard module. A well-known project of that name is a backport."""
    module = name.replace("-", "_")
    return stdlib.in_stdlib(module, graph.query.python) and not names.is_well_known(name)


def uninstallable(
    name: str, project: IndexProject | None, graph: DependencyGraph, module: str | None
) -> PythonPackageFact | None:
    """Return the fact that nothing can be installed under this name, if that is so."""
    if project and project.releases and not project.quarantined:
        return None
    meant = names.probably_meant(name)
    if project and project.quarantined:
        return packages.Quarantined(name, graph.index.label, project.status_reason, meant)
    return packages.AbsentPackage(name, graph.index.label, module, project is not None, meant)


def _check(
    wanted: RequirementKey, project: IndexProject | None, graph: DependencyGraph
) -> Iterator[PythonPackageFact | Unchecked]:
    specifier = versions.parse_specifier(wanted.specifier)
    if project and project.releases and _version_fact(wanted, specifier, project, graph):
        project = graph.index.project(wanted.name, since=graph.started)
    if project is None and wanted.name in graph.installed:
        yield INSTALLED_ELSEWHERE.entry(f"package {wanted.name}")
        return
    if fact := uninstallable(wanted.name, project, graph, None):
        yield fact
        return
    assert project
    what = f"version {wanted.specifier} of {wanted.name}"
    if specifier is None:
        yield UNREAD_REQUIREMENT.entry(what, reason="it is not a valid version specifier")
    elif fact := _version_fact(wanted, specifier, project, graph):
        elsewhere = may_come_from_elsewhere(wanted)
        yield PRIVATE_PACKAGE.entry(what, reason=_ORIGINS["extra index"]) if elsewhere else fact

    version = versions.pick(project, [specifier] if specifier else [], graph.query)
    namesake = _namesake(wanted, project, version, graph)
    if fact := namesake or find_typosquat(project, version, graph):
        yield fact
    if wanted.extras and wanted.role != "lock":
        yield from _check_extras(wanted, project, version, graph)


def _version_fact(
    wanted: RequirementKey,
    specifier: SpecifierSet | None,
    project: IndexProject,
    graph: DependencyGraph,
) -> PythonPackageFact | None:
    if specifier is None:
        return None
    query, name = graph.query, wanted.name

    def nearest() -> tuple[str, ...]:
        every = versions.not_yanked(project, selection.matching(project, SpecifierSet()))
        suitable = [version for version in every if versions.suits(project, version, query)]
        return tuple(selection.nearest(specifier, suitable))

    fitting = selection.matching(project, specifier)
    if not fitting:
        newest = selection.matching(project, SpecifierSet())[0]
        return packages.AbsentVersion(name, wanted.specifier, nearest(), newest)
    live = versions.not_yanked(project, fitting)
    if not live:
        reason = next(filter(None, (file.yanked for file in project.releases[fitting[0]])), "")
        # The release after a yanked one is usually its fix, unless it starts a new major.
        major = selection.parsed(fitting[0]).major
        later_first = sorted(nearest(), key=selection.parsed, reverse=True)
        instead = tuple(sorted(later_first, key=lambda each: selection.parsed(each).major != major))
        return packages.Yanked(name, fitting[0], reason, versions.is_pin(specifier), instead)
    # A tool runs on a Python of its own, and a lock may hold versions for several.
    if (
        query.python_stated
        and wanted.role == "install"
        and versions.is_pin(specifier)
        and markers.applies_somewhere(wanted.marker, query.python)
        and not any(versions.suits(project, version, query) for version in live)
    ):
        bound = project.releases[live[-1]][0].requires_python
        obstacle = None if selection.supports_python(bound, query.python) else bound
        python = stdlib.show_version(query.python)
        return python_packages.WrongPython(
            name, wanted.specifier, python, live[-1], obstacle, nearest()
        )
    return None


def _namesake(
    wanted: RequirementKey, project: IndexProject, version: str, graph: DependencyGraph
) -> PythonPackageFact | None:
    meant = names.meant_by_import_name(wanted.name) if wanted.role == "install" else ()
    if not meant or any(name in graph.declared for name in meant):
        return None
    listing = graph.listing(project, version)
    requires = markers.dependencies(listing.metadata.requires, graph.query.python, frozenset())
    if any(names.canonical(requirement.name) in meant for requirement in requires):
        return None  # An alias, which installs the right one.
    imported = any(names.canonical(need.top) == wanted.name for need in graph.query.imports)
    if imported or not (listing.layout.provides or requires):
        return python_packages.Namesake(wanted.name, meant[0], listing.metadata.summary)
    return None


def _check_extras(
    wanted: RequirementKey, project: IndexProject, version: str, graph: DependencyGraph
) -> Iterator[PythonPackageFact | Unchecked]:
    listing = graph.listing(project, version)
    offered = tuple(sorted(listing.metadata.extras))
    for extra in wanted.extras:
        if extra in offered:
            continue
        if listing.file.is_wheel or offered:
            yield python_packages.AbsentExtra(wanted.name, version, extra, offered)
        else:
            what = f"extra {wanted.name}[{extra}]"
            reason = "only building the source archive would show its extras"
            yield UNREAD_REQUIREMENT.entry(what, reason=reason)
