"""The user's npm registries, and the releases that come from them."""

import re
import time
from functools import cached_property

from sayso.core.cache import Cache
from sayso.core.errors import OfflineError
from sayso.core.http import Http, host_of
from sayso.packages.memo import Memo
from sayso.packages.npm import names, versions
from sayso.packages.npm.registry import NpmRegistry, Tarball
from sayso.packages.npm.release import NpmRelease, fetch_release
from sayso.packages.npm.settings import configured, public_address

_ALIAS = re.compile(r"npm:(@?[^@]+)(?:@(.*))?")
_TEN_MINUTES = 600


class Npm:
    """A thread-safe client for the user's registries. Look-ups raise UnavailableError."""

    def __init__(self, http: Http, cache: Cache, address: str | None = None) -> None:
        self.http = http
        self.cache = cache
        self.settings = configured(address)
        self._registries: Memo[NpmRegistry] = Memo(64)
        self._choices: Memo[NpmRelease | None] = Memo(2048, _TEN_MINUTES)
        self._releases: Memo[NpmRelease] = Memo(512, _TEN_MINUTES)
        for address, value in self.settings.authorizations.items():
            # A token goes out unencrypted only to a registry that the user has set so.
            is_plain = any(
                url.startswith("http:") and host_of(url) == host_of(address)
                for url in (self.settings.registry or "", *self.settings.scopes.values())
            )
            http.authorize(("http:" if is_plain else "https:") + address, value)
        if self.settings.certificates:
            http.trust(self.settings.certificates)

    def address_for(self, name: str) -> str:
        return self.settings.scopes.get(names.scope_of(name) or "") or self._main

    def registry_for(self, name: str) -> NpmRegistry:
        if self.settings.registry == "":
            raise OfflineError("look-ups in npm are turned off")
        url = self.address_for(name)
        return self._registries.get(url, lambda: NpmRegistry(url, self.http, self.cache))

    def find(self, name: str, requirement: str) -> NpmRelease | None:
        """The release that npm would install; None if there is none."""
        name, requirement = unaliased(name, requirement)

        def choose() -> NpmRelease | None:
            if not names.is_valid(name) or versions.satisfies("0.0.0", requirement or "*") is None:
                return None
            registry, started = self.registry_for(name), time.time()
            package = registry.package(name)
            if package and package.releases and not versions.choose(package, requirement):
                package = registry.package(name, started)
            if not package or package.state != "active":
                return None
            version = versions.choose(package, requirement)
            return self.release(name, version) if version else None

        return self._choices.get((name, requirement), choose, _is_still_there)

    def release(self, name: str, version: str) -> NpmRelease:
        def fetch() -> NpmRelease:
            return fetch_release(name, version, self.tarball(name, version), self.http, self.cache)

        return self._releases.get((name, version), fetch, _is_still_there)

    def tarball(self, name: str, version: str) -> Tarball:
        """Return a release's archive. As in npm, the registry's token covers its whole host."""
        tarball, registry = self.registry_for(name).tarball(name, version), self.address_for(name)
        token = self.settings.authorization_for(registry)
        is_beside = tarball.url.startswith(f"{registry.partition(':')[0]}://{host_of(registry)}/")
        if token and is_beside and not self.settings.authorization_for(tarball.url):
            self.http.authorize(tarball.url.partition("?")[0].rpartition("/")[0], token)
        return tarball

    def dependency(self, of: NpmRelease, name: str) -> NpmRelease | None:
        return self.find(name, of.requires[name]) if name in of.requires else None

    def types_for(self, release: NpmRelease) -> NpmRelease | None:
        """Its declarations under @types: those of its series, or else of the last before."""
        if release.declares_types or not names.has_types_package(release.name):
            return None
        types = names.types_package(release.name)
        major = release.version.partition(".")[0]
        minor = ".".join(release.version.split(".")[:2])

        def choose() -> NpmRelease | None:
            package = self.registry_for(types).package(types)
            for requirement in (f"~{minor}.0", f"{major}.x", f"<{major}.0.0", ""):
                version = package and versions.choose(package, requirement)
                if version and (found := self.release(types, version)).has_declarations:
                    return found
            return None

        return self._choices.get((types, "for", minor), choose, _is_still_there)

    @cached_property
    def _main(self) -> str:
        return self.settings.registry or public_address()


def unaliased(name: str, requirement: str) -> tuple[str, str]:
    """The package and the range that `name` at `npm:other@range` really asks for."""
    alias = _ALIAS.fullmatch(requirement)
    return (alias[1], alias[2] or "") if alias else (name, requirement)


def _is_still_there(release: NpmRelease | None) -> bool:
    """Whether a release is still in the cache, which may be pruned under a running server."""
    return release is None or release.home.is_dir()
