"""Facts about packages, in any ecosystem.

A fact has no place of its own, so it can be cached. The rules see it as a `LocatedPackageFact`.
"""

from msgspec import Struct

from sayso.core.claims import Confirmed, Refuted
from sayso.core.report import Location


class PackageFact(Struct, frozen=True, tag=True):
    name: str


class AbsentPackage(PackageFact, frozen=True):
    index: str
    module: str | None = None
    """Set when an import, not a requirement, asked for it."""
    registered: bool = False
    """The name is taken, but has no release."""
    meant: str | None = None


class Unpublished(PackageFact, frozen=True):
    """The name once had releases, and all of them were taken down."""

    index: str
    when: str | None = None


class AbsentVersion(PackageFact, frozen=True):
    specifier: str
    nearest: tuple[str, ...]
    newest: str
    joiner: str = "=="
    """What stands between a name and one version in this ecosystem, such as `@`."""


class Yanked(PackageFact, frozen=True):
    version: str
    reason: str
    pinned: bool
    """The installer still takes it, because it was asked for exactly."""
    nearest: tuple[str, ...]
    joiner: str = "=="


class DeprecatedPackage(PackageFact, frozen=True):
    """The release that would be installed carries its maintainers' advice against it."""

    version: str
    message: str
    supported: str | None = None
    """The newest release, where that one is not deprecated."""


class Quarantined(PackageFact, frozen=True):
    index: str
    reason: str | None
    meant: str | None


class SecurityHolder(PackageFact, frozen=True):
    """The registry keeps the name with an empty package, so that nobody can misuse it."""

    index: str
    meant: str | None = None


class Typosquat(PackageFact, frozen=True):
    """Each field is one signal of typosquatting, and None where the project does not show it."""

    resembles: str | None
    age_days: int | None
    unpacked_bytes: int | None
    confession: str | None


class Undeclared(PackageFact, frozen=True):
    module: str
    version: str


class UnresolvedImport(PackageFact, frozen=True):
    """A project neither has nor declares it. It may be private, so no registry was asked."""

    meant: str | None = None


class LocatedPackageFact(Struct, frozen=True):
    """A fact, at the requirement or import that it is about."""

    fact: PackageFact
    location: Location


def package_result(fact: PackageFact | None, registry: str) -> Confirmed | Refuted:
    """The result of a requirement that a registry answered for. Other findings may refute it."""
    if isinstance(fact, AbsentPackage | Unpublished | Quarantined | SecurityHolder):
        return Refuted(f"{registry} has nothing to install under that name")
    if isinstance(fact, UnresolvedImport):
        return Refuted("the project neither has nor declares it")
    if isinstance(fact, AbsentVersion):
        return Refuted(f"no release in {registry} matches")
    return Confirmed("a release of that name and version exists", registry)
