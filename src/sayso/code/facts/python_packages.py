"""Facts about packages that only Python has."""

from sayso.code.facts.packages import (
    AbsentPackage,
    AbsentVersion,
    PackageFact,
    Quarantined,
    Typosquat,
    Undeclared,
    UnresolvedImport,
    Yanked,
)


class WrongPython(PackageFact, frozen=True):
    """Releases fit the specifier, but the stated Python can install none of them."""

    specifier: str
    python: str
    version: str
    requires_python: str | None
    """None when the obstacle is that its wheels are all for other Pythons."""
    nearest: tuple[str, ...]


class Namesake(PackageFact, frozen=True):
    """A requirement gives an import name, which as a project's name belongs to someone else."""

    meant: str
    summary: str


class StandardName(PackageFact, frozen=True):
    """A requirement names a module of the standard library."""

    python: str


class AbsentExtra(PackageFact, frozen=True):
    version: str
    extra: str
    extras: tuple[str, ...]


class WrongImportName(PackageFact, frozen=True):
    version: str
    module: str
    provides: tuple[str, ...]
    removal: tuple[str, str] | None = None
    """The last release that had the module and the first that lacks it, if it was dropped."""


class Python2Module(PackageFact, frozen=True):
    successor: str | None


PythonPackageFact = (
    AbsentPackage
    | AbsentVersion
    | WrongPython
    | Yanked
    | Quarantined
    | Typosquat
    | Namesake
    | StandardName
    | Undeclared
    | UnresolvedImport
    | AbsentExtra
    | WrongImportName
    | Python2Module
)
"""All that a cached resolution can hold."""
