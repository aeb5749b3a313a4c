"""Picks the release that an installer would, without solving for the others."""

from collections.abc import Iterable

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from sayso.packages.pypi import selection
from sayso.packages.pypi.project import IndexProject
from .query import DependencyQuery


def parse_specifier(text: str) -> SpecifierSet | None:
    try:
        return SpecifierSet(text)
    except InvalidSpecifier:
        return None


def is_pin(specifier: SpecifierSet) -> bool:
    return any(
        clause.operator in ("==", "===") and not clause.version.endswith("*")
        for clause in specifier
    )


def suits(project: IndexProject, version: str, query: DependencyQuery) -> bool:
    """Whether the target Python can use this release."""
    files = project.releases[version]
    if query.python_stated:
        return selection.installable(files, query.python)
    # The assumed Python may be too new for a project's wheels or its upper bound. Going back
    # to some ancient release that had neither would check the code against the wrong API.
    pythons = [(3, minor) for minor in range(query.python[1], 5, -1)]
    return any(selection.supports_python(files[0].requires_python, python) for python in pythons)


def not_yanked(project: IndexProject, versions: Iterable[str]) -> list[str]:
    return [version for version in versions if not project.is_yanked(version)]


def pick(project: IndexProject, specifiers: Iterable[SpecifierSet], query: DependencyQuery) -> str:
    """Return the best version under the specifiers. Where they conflict, the earlier ones win."""
    specifiers = list(specifiers)
    fitting = selection.matching(project, specifiers[0] if specifiers else SpecifierSet())
    if not fitting:
        every = selection.matching(project, SpecifierSet())
        return selection.nearest(specifiers[0], not_yanked(project, every) or every)[0]
    fitting = not_yanked(project, fitting) or fitting
    for specifier in specifiers[1:]:
        narrower = [v for v in fitting if specifier.contains(selection.parsed(v), prereleases=True)]
        if any(suits(project, version, query) for version in narrower):
            fitting = narrower
    return next((v for v in fitting if suits(project, v, query)), fitting[0])
