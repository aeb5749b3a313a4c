"""The registries to ask in each ecosystem, and the asking."""

from msgspec.structs import replace

from sayso.code.dependencies.kinds import Ecosystem
from sayso.code.dependencies.lookup import look_up
from sayso.code.dependencies.model import Dependency
from sayso.code.facts import packages as facts
from sayso.code.languages.go.dependencies import is_matched
from sayso.code.unknowns import NO_REGISTRY, PRIVATE_PACKAGE, UNREAD_REQUIREMENT
from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.core.report import Unchecked
from sayso.core.settings import Settings
from sayso.core.unknowns import unchecked_after
from sayso.packages import mirrors
from sayso.packages.crates import Crates
from sayso.packages.go import GoProxy
from sayso.packages.maven import Maven
from sayso.packages.remote import RemoteRegistry
from sayso.packages.rubygems import RubyGems

Verdict = facts.PackageFact | Unchecked | None

# What the packages are called, the client, the user's addresses, and what precedes a version.
_ECOSYSTEMS = {
    "crates": ("crates", Crates, mirrors.crates_addresses, "@"),
    "rubygems": ("gems", RubyGems, mirrors.rubygems_addresses, " "),
    "maven": ("Maven artifacts", Maven, mirrors.maven_addresses, ":"),
    "go": ("Go modules", GoProxy, mirrors.go_addresses, "@"),
}
_MISSING = (facts.AbsentPackage, facts.AbsentVersion)


class Registries:
    """One ecosystem's registries, for the length of a `Checker`. Thread-safe."""

    def __init__(self, ecosystem: Ecosystem, settings: Settings, cache: Cache, http: Http) -> None:
        self._noun, client, configured, self._joiner = _ECOSYSTEMS[ecosystem]
        setting: str | None = getattr(settings, f"{ecosystem}_url")
        addresses = configured() if setting is None else [setting] if setting else []
        self._chain: list[RemoteRegistry] = [client(url, http, cache) for url in addresses]
        self._why_none = (
            f"`{ecosystem}_url` is empty, which turns their registry off"
            if setting is not None
            else f"your settings name no registry that sayso can ask; set `{ecosystem}_url`"
        )
        self._private = mirrors.go_private_patterns() if ecosystem == "go" else []

    def verdict(self, wanted: Dependency, since: float) -> Verdict:
        """None when the dependency is sound."""
        if not self._chain:
            return NO_REGISTRY.entry(self._noun, reason=self._why_none)
        names = wanted.others or (wanted.name,)
        if is_matched(names[0], self._private):
            reason = "your Go settings mark it as private"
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
        if wanted.doubt:
            return PRIVATE_PACKAGE.entry(f"package {wanted.name}", reason=wanted.doubt)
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
        release, fact = look_up(registry, name, requirement, since=since, joiner=self._joiner)
        if release is None and fact is None:
            reason = "it is not a version or a range"
            return UNREAD_REQUIREMENT.entry(f"version {requirement} of {name}", reason=reason)
        if isinstance(fact, facts.AbsentPackage) and wanted.role == "import":
            return replace(fact, module=(*wanted.others, name)[0])
        if wanted.role != "direct" and not isinstance(fact, _MISSING):
            return None  # Nobody here chose that release.
        return (
            replace(fact, pinned=wanted.tolerates_yanked)
            if isinstance(fact, facts.Yanked)
            else fact
        )
