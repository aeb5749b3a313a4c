"""Checks the packages that a case mentions or imports against the registry."""

import re
import time
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from sayso.code.dependencies.lookup import look_up
from sayso.code.facts import packages as facts
from sayso.code.result import CodeResult
from sayso.code.unknowns import MODULE_NOT_FOUND, PRIVATE_PACKAGE, UNREAD_REQUIREMENT
from sayso.core.claims import Claim, Confirmed, Resolution, Unknown
from sayso.core.errors import UnavailableError
from sayso.core.report import Location
from sayso.core.unknowns import unknown_after
from sayso.packages.memo import Memo
from sayso.packages.npm import names
from sayso.packages.npm.client import Npm
from sayso.packages.npm.registry import InstallContents
from sayso.packages.parallel import attempt_all
from .specifiers import PackageSpec

_NEW_DAYS = 30
_EMPTY_BYTES = 1000
_FEW_RELEASES = 10
_SQUAT_DESCRIPTION = re.compile(
    r"(?i)squat|dependency.confusion|placeholder package|(name|package) (is )?reserved|\bpoc\b"
    r"|reserved (name|by)|security research|did you mean"
)
_NO_RELEASE = MODULE_NOT_FOUND.because("it has no release to install")
_MISSING = (facts.AbsentPackage, facts.Unpublished, facts.AbsentVersion)


class Lookup(Struct, frozen=True, kw_only=True):
    """A package to ask the registry about, and the place that names it."""

    spec: PackageSpec
    location: Location
    module: str | None = None
    """The specifier, where it is an import of a package that nothing declares."""
    is_import: bool = False
    only_existence: bool = False
    """What else is wrong with the package is not this place's fault."""


class _RegistryAnswer(Struct, frozen=True):
    version: str | None
    """Of the release that npm would install."""
    fact: facts.PackageFact | None


class RegistryChecker:
    """Finds absent, deprecated and typosquatted packages. Thread-safe."""

    def __init__(self, npm: Npm) -> None:
        self._npm = npm
        self._answers: Memo[_RegistryAnswer] = Memo(4096, 600)

    def check(self, lookups: list[Lookup], into: CodeResult) -> None:
        """Add the facts, and for each place a claim or an unchecked entry."""
        since = time.time()
        asked = [(x.spec.name, x.spec.requirement) for x in lookups if not x.spec.private]
        answers = attempt_all(lambda key: self._answer(*key, since), asked)
        results: dict[Location, tuple[Lookup, Resolution]] = {}
        for lookup in lookups:
            spec = lookup.spec
            if spec.is_unresolved:
                fact = facts.UnresolvedImport(spec.name, names.near_miss(spec.name, 2))
                into.facts.append(facts.LocatedPackageFact(fact, lookup.location))
                result: Resolution = facts.package_result(fact, "")
            elif spec.private:
                result = PRIVATE_PACKAGE.because(spec.private)
            elif isinstance(answer := answers[spec.name, spec.requirement], UnavailableError):
                result = unknown_after(answer)
            else:
                result = self._result(lookup, answer, into)
            # A manifest's entry is looked up twice where a lock file has chosen its version.
            if lookup.location not in results or not isinstance(result, Confirmed):
                results[lookup.location] = lookup, result
        for place, (lookup, result) in results.items():
            if isinstance(result, Unknown):
                into.unchecked.append(result.entry(f"package {lookup.spec.name}", place))
            elif not lookup.is_import:
                into.claims.append(Claim("package", lookup.spec.name, place, result))

    def offers(self, specs: list[PackageSpec]) -> Iterator[InstallContents | None]:
        """Yield each package's commands and dependencies, or None where they cannot be read."""
        public = [each.name for each in specs if not each.private]
        found = attempt_all(lambda x: self._npm.registry_for(x).install_contents(x), public)
        for spec in specs:
            offer = None if spec.private else found[spec.name]
            yield offer if isinstance(offer, InstallContents) else None

    def _result(self, lookup: Lookup, answer: _RegistryAnswer, into: CodeResult) -> Resolution:
        """Return the claim's result, and add the fact if there is one to report at this place."""
        spec, fact = lookup.spec, answer.fact
        if spec.doubt and isinstance(fact, _MISSING[:2]):
            return PRIVATE_PACKAGE.because(spec.doubt)
        if isinstance(fact, facts.AbsentVersion) and spec.chosen_by == "environment":
            return PRIVATE_PACKAGE.because("the installed version was never published")
        if fact and (isinstance(fact, _MISSING) or not lookup.only_existence):
            if isinstance(fact, facts.AbsentPackage):
                fact = replace(fact, module=lookup.module, meant=names.near_miss(fact.name, 2))
            into.facts.append(facts.LocatedPackageFact(fact, lookup.location))
            if not answer.version:
                return facts.package_result(fact, self._npm.registry_for(spec.name).label)
        if answer.version:
            release = f"{spec.name} {answer.version}"
            return Confirmed("the registry has a release that fits", release)
        return _NO_RELEASE if fact else UNREAD_REQUIREMENT

    def _answer(self, name: str, requirement: str, since: float) -> _RegistryAnswer:
        def ask() -> _RegistryAnswer:
            registry = self._npm.registry_for(name)
            release, fact = look_up(registry, name, requirement, since=since)
            version = release.version if release else None
            return _RegistryAnswer(version, (release and self._typosquat(name)) or fact)

        key = name, requirement
        return self._answers.get(key, ask, lambda each: not isinstance(each.fact, _MISSING))

    def _typosquat(self, name: str) -> facts.Typosquat | None:
        """Detect a typosquat. It takes two indicators, since honest packages often have one."""
        registry = self._npm.registry_for(name)
        package = None if names.is_well_known(name) else registry.package(name)
        is_small = package and len(package.releases) <= _FEW_RELEASES
        if not is_small or not (profile := registry.details(name)):
            return None
        size = profile.unpacked_bytes
        indicators = (
            names.near_miss(name),
            days if (days := _age(profile.created)) is not None and days < _NEW_DAYS else None,
            size if size is not None and size < _EMPTY_BYTES else None,
            profile.description if _SQUAT_DESCRIPTION.search(profile.description) else None,
        )
        count = sum(each is not None for each in indicators)
        return facts.Typosquat(name, *indicators) if count > 1 else None


def _age(created: str | None) -> int | None:
    try:
        return max(0, int(time.time() - datetime.fromisoformat(created or "").timestamp()) // 86400)
    except ValueError:
        return None
