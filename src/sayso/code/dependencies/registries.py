"""Looks dependencies up in an ecosystem's chain of registries."""

import time

from msgspec.structs import replace

from sayso.code.dependencies.lookup import look_up
from sayso.code.dependencies.model import Dependency, Ecosystem
from sayso.code.facts import packages as facts
from sayso.code.result import CodeResult
from sayso.code.unknowns import NO_REGISTRY, PRIVATE_PACKAGE, UNREAD_REQUIREMENT
from sayso.core.cache import Cache
from sayso.core.claims import Claim
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.core.report import Unchecked
from sayso.core.settings import Settings
from sayso.core.unknowns import OUTAGE, unchecked_after
from sayso.packages.parallel import map_all
from sayso.packages.remote import RemoteRegistry

Verdict = facts.PackageFact | Unchecked | None

_MISSING = (facts.AbsentPackage, facts.AbsentVersion)
_WORKERS = 4  # RubyGems allows ten requests a second.


class Registries:
    """One ecosystem's registries, for the life of a `Checker`. Thread-safe."""

    def __init__(self, ecosystem: Ecosystem, settings: Settings, cache: Cache, http: Http) -> None:
        self._ecosystem = ecosystem
        setting: str | None = getattr(settings, ecosystem.setting)
        addresses = ecosystem.addresses() if setting is None else [setting] if setting else []
        self._chain = [ecosystem.client(url, http, cache) for url in addresses]
        self._why_none = (
            f"`{ecosystem.setting}` is empty, which turns their registry off"
            if setting is not None
            else f"your settings name no registry that sayso can ask; set `{ecosystem.setting}`"
        )

    def check(self, public: list[Dependency], into: CodeResult) -> None:
        """Look each dependency up, and add its claim and its fact to the result."""
        since = time.time()
        failures: list[Unchecked] = []

        def ask(wanted: Dependency) -> Verdict:
            # A registry that is down would otherwise cost a time-out for every name.
            if len(failures) >= 2 * _WORKERS:
                return OUTAGE.entry(f"package {wanted.name}", reason=failures[-1].reason)
            verdict = self._verdict(wanted, since)
            if isinstance(verdict, Unchecked) and verdict.failed:
                failures.append(verdict)
            else:
                failures.clear()
            return verdict

        for wanted, verdict in map_all(ask, public, _WORKERS).items():
            if isinstance(verdict, Unchecked):
                into.unchecked.append(replace(verdict, locations=(wanted.location,)))
                continue
            is_about_version = isinstance(verdict, facts.AbsentVersion | facts.Yanked)
            place = (is_about_version and wanted.version_at) or wanted.location
            result = facts.package_result(verdict, "its registry")
            into.claims.append(Claim("package", wanted.name, place, result))
            into.facts += [facts.LocatedPackageFact(verdict, place)] if verdict else []

    def _verdict(self, wanted: Dependency, since: float) -> Verdict:
        """None when the dependency is sound."""
        if not self._chain:
            return NO_REGISTRY.entry(self._ecosystem.noun, reason=self._why_none)
        names = wanted.candidates or (wanted.name,)
        if reason := self._ecosystem.why_private(names[0]):
            return PRIVATE_PACKAGE.entry(f"package {wanted.name}", reason=reason)
        missing: list[facts.PackageFact] = []
        outage = None
        for registry in self._chain:
            for name in names:
                try:
                    verdict = self._ask(registry, name, wanted, since)
                except UnavailableError as error:
                    outage = outage or error
                    continue
                if not isinstance(verdict, _MISSING):
                    return verdict
                missing.append(verdict)
            if outage:
                # The next registry is not told a name that this one may hold in private.
                return unchecked_after(outage, f"package {wanted.name}")
        if wanted.why_inconclusive:
            return PRIVATE_PACKAGE.entry(f"package {wanted.name}", reason=wanted.why_inconclusive)
        return min(
            missing, key=lambda f: (isinstance(f, facts.AbsentPackage), f.name != wanted.name)
        )

    def _ask(
        self, registry: RemoteRegistry, name: str, wanted: Dependency, since: float
    ) -> Verdict:
        package, requirement = registry.package(name), wanted.requirement
        releases = package.releases if package else ()
        is_listed = any(registry.satisfies(each.version, requirement) for each in releases)
        if requirement and not is_listed and registry.serves_unlisted(name, requirement):
            return None
        joiner = self._ecosystem.joiner
        release, fact = look_up(registry, name, requirement, since=since, joiner=joiner)
        if release is None and fact is None:
            reason = "it is not a version or a range"
            return UNREAD_REQUIREMENT.entry(f"version {requirement} of {name}", reason=reason)
        if isinstance(fact, facts.AbsentPackage) and wanted.role == "import":
            return replace(fact, module=(*wanted.candidates, name)[0])
        if wanted.role != "direct" and not isinstance(fact, _MISSING):
            return None  # Nobody here chose that release.
        if isinstance(fact, facts.Yanked):
            return replace(fact, pinned=wanted.tolerates_yanked)
        return fact
