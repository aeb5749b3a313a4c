"""Holds the names that a case mentions or imports against the registry."""

import re
import time
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from sayso.code import package_facts as facts
from sayso.code.inspection import Inspection
from sayso.code.javascript.dependencies.wants import Want
from sayso.code.package_lookup import look_up
from sayso.core.errors import UnavailableError
from sayso.core.report import Location, Unchecked
from sayso.core.unknowns import unchecked_after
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


class Claim(Struct, frozen=True, kw_only=True):
    want: Want
    location: Location
    module: str | None = None
    """The specifier, where it is an import that makes the claim."""
    only_existence: bool = False
    """What else is wrong with the package is not this place's fault."""


class Survey:
    """Thread-safe."""

    def __init__(self, npm: Npm) -> None:
        self._npm = npm
        self._verdicts: Memo[facts.PackageFact | None] = Memo(4096, 600)

    def settle(self, claims: list[Claim], into: Inspection) -> None:
        since = time.time()
        asked = [
            (each.want.name, each.want.requirement) for each in claims if not each.want.private
        ]
        verdicts = attempt_all(lambda key: self._verdict(*key, since), asked)
        for claim in claims:
            want, what = claim.want, f"package {claim.want.name}"
            fact = None if want.private else verdicts[want.name, want.requirement]
            if want.private or (want.doubt and isinstance(fact, _MISSING[:2])):
                into.unchecked.append(Unchecked(what, want.private or want.doubt or ""))
            elif isinstance(fact, UnavailableError):
                into.unchecked.append(unchecked_after(fact, what))
            elif isinstance(fact, facts.AbsentVersion) and want.chosen_by == "environment":
                into.unchecked.append(Unchecked(what, "the installed version was never published"))
            elif fact and (isinstance(fact, _MISSING) or not claim.only_existence):
                if isinstance(fact, facts.AbsentPackage):
                    fact = replace(fact, module=claim.module, meant=names.near_miss(fact.name, 2))
                into.facts.append(facts.Placed(fact, claim.location))

    def offers(self, wants: list[Want]) -> Iterator[Offer | None]:
        """What each of the packages brings along; None where that cannot be learnt."""
        public = [each.name for each in wants if not each.private]
        found = attempt_all(lambda name: self._npm.registry_for(name).offer(name), public)
        for want in wants:
            offer = None if want.private else found[want.name]
            yield offer if isinstance(offer, Offer) else None

    def _verdict(self, name: str, requirement: str, since: float) -> facts.PackageFact | None:
        def ask() -> facts.PackageFact | None:
            registry = self._npm.registry_for(name)
            release, fact = look_up(registry, name, requirement, since=since)
            return (release and self._squat(name)) or fact

        return self._verdicts.get((name, requirement), ask, lambda f: not isinstance(f, _MISSING))

    def _squat(self, name: str) -> facts.Squat | None:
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
        return facts.Squat(name, *signs) if sum(each is not None for each in signs) > 1 else None


def _age(created: str | None) -> int | None:
    try:
        return max(0, int(time.time() - datetime.fromisoformat(created or "").timestamp()) // 86400)
    except ValueError:
        return None
