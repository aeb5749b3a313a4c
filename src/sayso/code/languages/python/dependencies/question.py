"""All that a resolution depends on, and its answer. Neither holds a place in the user's text."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from sayso.code.facts.python_packages import PythonPackageFact
from sayso.code.languages.python import stdlib
from sayso.code.languages.python.manifests.requirement import Provenance, Requirement, Role
from sayso.code.languages.python.parse.imports import Import
from sayso.code.languages.python.project.unit import PythonVersion, Unit
from sayso.core.case import Installed
from sayso.core.report import CheckedPackage, Unchecked
from sayso.packages.pypi import names

ChosenBy = Literal["pin", "environment", "newest"]


class Wanted(Struct, frozen=True, array_like=True):
    """A requirement, by its canonical name."""

    name: str
    specifier: str
    extras: tuple[str, ...]
    marker: str
    role: Role
    provenance: Provenance


class Needed(Struct, frozen=True, array_like=True, order=True):
    """An import, cut down to what decides its distribution."""

    module: str
    optional: bool

    @property
    def top(self) -> str:
        return self.module.partition(".")[0]


class Question(Struct, frozen=True, kw_only=True, array_like=True):
    python: PythonVersion
    python_stated: bool
    declares: bool
    in_project: bool
    requirements: list[Wanted]
    claimed: list[Wanted]
    installed: list[Installed]
    imports: list[Needed]


class Plan(Struct, frozen=True, kw_only=True):
    releases: list[str] = []
    """Keys in the store."""
    packages: list[CheckedPackage] = []
    unchecked: list[Unchecked] = []
    """Remarks that bear on no one requirement or import."""
    answered: list[Wanted] = []
    """The requirements for which the index gave a whole answer."""
    unread_requirements: list[tuple[Wanted, Unchecked]] = []
    unread_imports: list[tuple[Needed, Unchecked]] = []
    requirement_facts: list[tuple[Wanted, PythonPackageFact]] = []
    import_facts: list[tuple[Needed, PythonPackageFact]] = []
    namespaces: frozenset[str] = frozenset()
    """Imports that were cut down to a name which proves to be shared between distributions."""
    expires: float = 0
    """Zero for a plan that met an outage, which must not be kept."""


def wanted(requirement: Requirement) -> Wanted:
    return Wanted(
        names.canonical(requirement.name),
        requirement.specifier,
        tuple(sorted(map(names.canonical, requirement.extras))),
        requirement.marker,
        requirement.role,
        requirement.provenance,
    )


def needs(
    statement: Import, unit: Unit, own_modules: frozenset[str], namespaces: frozenset[str]
) -> list[Needed]:
    """Nothing for an import that needs no distribution."""
    top = statement.top
    if top in unit.local_names or top in own_modules or stdlib.in_stdlib(top, unit.python):
        return []
    if stdlib.lifetime(top):
        return [Needed(top, optional=True)]  # Only a declared backport can supply it.
    # Programs that differ only in what they take from a familiar package share one plan.
    familiar = names.listed_distributions(top) or names.is_well_known(top)
    if familiar and not names.is_shared(top) and top not in namespaces:
        return [Needed(top, statement.optional)]
    modules = [f"{statement.module}.{name}" for name in statement.names if name != "*"]
    return [Needed(module, statement.optional) for module in modules or [statement.module]]


def question_for(unit: Unit, imports: Sequence[Needed]) -> Question:
    own = {names.canonical(name) for name in unit.local_names}

    def foreign(requirements: list[Requirement]) -> list[Wanted]:
        return [each for each in dict.fromkeys(map(wanted, requirements)) if each.name not in own]

    return Question(
        python=unit.python,
        python_stated=unit.python_stated,
        declares=unit.declares,
        in_project=unit.in_project,
        requirements=foreign(unit.requirements),
        claimed=foreign(unit.claimed),
        installed=[each for each in unit.installed if names.canonical(each.name) not in own],
        imports=sorted(set(imports)),
    )
