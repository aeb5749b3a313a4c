"""Holds the names that a case mentions or imports against the registry."""

import re
import time
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from sayso.code.dependencies.lookup import look_up
from sayso.code.facts import packages as facts
from sayso.code.language import LanguageResult
from sayso.code.languages.javascript.dependencies.specifiers import Want
from sayso.code.unknowns import MODULE_NOT_FOUND, PRIVATE_PACKAGE, UNREAD_REQUIREMENT
from sayso.core.claims import Claim, Confirmed, Resolution, Unknown
from sayso.core.errors import UnavailableError
from sayso.core.report import Location
from sayso.core.unknowns import unknown_after
from sayso.packages.memo import Memo
from sayso.packages.npm import names
from sayso.packages.npm.client import Npm
from sayso.packages.npm.registry import Offer
from sayso.packages.parallel import attempt_all

_NEW_DAYS = 30
_EMPTY_BYTES = 1000
_FEW_RELEASES = 10
_CONFESSION = re.compile(
    r"(?i)squat|dependency.confusion|placeholder package|(name|package) (is )?reserved|\bpoc\b"
    r"|reserved (name|by)|security research|did you mean"
)
_MISSING = (facts.AbsentPackage, facts.Unpublished, facts.AbsentVersion)


class Lookup(Struct, frozen=True, kw_only=True):
    want: Want
    location: Location
    module: str | None = None
    """The specifier, where it is an import of a package that nothing declares."""
    is_import: bool = False
    only_existence: bool = False
    """What else is wrong with the package is not this place's fault."""


class _Verdict(Struct, frozen=True):
    version: str | None
    """Of the release that npm would install."""
    fact: facts.PackageFact | None


class Survey:
    """Thread-safe."""

    def __init__(self, npm: Npm) -> None:
        self._npm = npm
        self._verdicts: Memo[_Verdict] = Memo(4096, 600)

    def settle(self, lookups: list[Lookup], into: LanguageResult) -> None:
        """Adds the facts, and for each place a claim or an entry that says why it has none."""
        since = time.time()
        asked = [
            (each.want.name, each.want.requirement) for each in lookups if not each.want.private
        ]
        verdicts = attempt_all(lambda key: self._verdict(*key, since), asked)
        results: dict[Location, tuple[Lookup, Resolution]] = {}
        for lookup in lookups:
            want = lookup.want
            if want.is_unresolved:
                fact = facts.UnresolvedImport(want.name, names.near_miss(want.name, 2))
                into.facts.append(facts.LocatedPackageFact(fact, lookup.location))
                result: Resolution = facts.package_result(fact, "")
            elif want.private:
                result = PRIVATE_PACKAGE.because(want.private)
            elif isinstance(verdict := verdicts[want.name, want.requirement], UnavailableError):
                result = unknown_after(verdict)
            else:
                result = self._result(lookup, verdict, into)
            # A manifest's entry is looked up twice where a lock file has chosen its version.
            if lookup.location not in results or not isinstance(result, Confirmed):
                results[lookup.location] = lookup, result
        for place, (lookup, result) in results.items():
            if isinstance(result, Unknown):
                into.unchecked.append(result.entry(f"package {lookup.want.name}", place))
            elif not lookup.is_import:
                into.claims.append(Claim("package", lookup.want.name, place, result))

    def offers(self, wants: list[Want]) -> Iterator[Offer | None]:
        """What each of the packages brings along; None where that cannot be learnt."""
        public = [each.name for each in wants if not each.private]
        found = attempt_all(lambda name: self._npm.registry_for(name).offer(name), public)
        for want in wants:
            offer = None if want.private else found[want.name]
            yield offer if isinstance(offer, Offer) else None

    def _result(self, lookup: Lookup, verdict: _Verdict, into: LanguageResult) -> Resolution:
        """Adds the fact, if there is one to report at this place."""
        want, fact = lookup.want, verdict.fact
        if want.doubt and isinstance(fact, _MISSING[:2]):
            return PRIVATE_PACKAGE.because(want.doubt)
        if isinstance(fact, facts.AbsentVersion) and want.chosen_by == "environment":
            return PRIVATE_PACKAGE.because("the installed version was never published")
        if fact and (isinstance(fact, _MISSING) or not lookup.only_existence):
            if isinstance(fact, facts.AbsentPackage):
                fact = replace(fact, module=lookup.module, meant=names.near_miss(fact.name, 2))
            into.facts.append(facts.LocatedPackageFact(fact, lookup.location))
            if not verdict.version:
                return facts.package_result(fact, self._npm.registry_for(want.name).label)
        if verdict.version:
            return Confirmed(
                "the registry has a release that fits", f"{want.name} {verdict.version}"
            )
        return (
            MODULE_NOT_FOUND.because("it has no release to install") if fact else UNREAD_REQUIREMENT
        )

    def _verdict(self, name: str, requirement: str, since: float) -> _Verdict:
        def ask() -> _Verdict:
            registry = self._npm.registry_for(name)
            release, fact = look_up(registry, name, requirement, since=since)
            version = release.version if release else None
            return _Verdict(version, (release and self._squat(name)) or fact)

        key = name, requirement
        return self._verdicts.get(key, ask, lambda each: not isinstance(each.fact, _MISSING))

    def _squat(self, name: str) -> facts.Typosquat | None:
        """Any one sign is common among honest packages, so it takes two."""
        registry = self._npm.registry_for(name)
        package = None if names.is_well_known(name) else registry.package(name)
        if not package or len(package.releases) > _FEW_RELEASES:
            return None
        if not (profile := registry.profile(name)):
            return None
        size = profile.unpacked_bytes
        signs = (
            names.near_miss(name),
            days if (days := _age(profile.created)) is not None and days < _NEW_DAYS else None,
            size if size is not None and size < _EMPTY_BYTES else None,
            profile.description if _CONFESSION.search(profile.description) else None,
        )
        return (
            facts.Typosquat(name, *signs) if sum(each is not None for each in signs) > 1 else None
        )


def _age(created: str | None) -> int | None:
    try:
        return max(0, int(time.time() - datetime.fromisoformat(created or "").timestamp()) // 86400)
    except ValueError:
        return None
