"""Chooses the release that a package name means, and whether a registry may be asked about it."""

import re
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.core.http import host_of
from sayso.packages.npm import names, versions
from sayso.packages.npm.client import Npm, unaliased
from sayso.packages.npm.settings import public_address
from .. import kinds
from ..project.project import Project
from .declarations import Declarations

_NON_REGISTRY_SOURCES = (
    (re.compile(r"(?:workspace|link|file|portal|patch):|[.~]?[./\\]|~/"), "a path"),
    (re.compile(r"git[+:@]|(?:github|gitlab|bitbucket|gist):|[\w.-]+/[\w.-]+(?:#|$)"), "git"),
    (re.compile(r"[a-z]+:"), "an address of its own"),
)
_SCOPE_SETTING = re.compile(
    r"""(@[\w.-]+)["']?(?::registry["']?[ =]+|["']\s*=\s*(?:\{.*?url\s*=\s*)?)["']?([h$]\S+)"""
    r"""|(?m:^\s+["']?([\w.-]+)["']?:\s*\n(?:\s+npm\w+:.*\n)*?\s+npmRegistryServer:\s*["']?(\S+))"""
)
_MAIN_SETTING = re.compile(
    r"""(?im)(?:^registry|^npmRegistryServer|--registry|config_registry|set\ registry|registry-url)
    ["']?\s*[=:\ ]\s*["']?(https?://[^\s"']+|\$\S+)""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"(?i)_authToken|npmAuthToken|NODE_AUTH_TOKEN")
_PLACEHOLDER_SCOPE = re.compile(
    r"(?i)@(?:(?:my|your|our|some)[-_]?\w*|acme\w*|company|corp|org\w*|scope|user(?:name)?|repo"
    r"|app|internal|private|workspace|project|monorepo|team|example|foo|namespace)"
)
PRIVATE_SCOPE = "its scope may be private"


class PackageSpec(Struct, frozen=True, kw_only=True):
    """A package's name and range of versions, with what is known of its privacy."""

    name: str
    """As the registry knows it, which for an alias is another name."""
    requirement: str
    chosen_by: Literal["pin", "environment", "newest"]
    is_declared: bool
    private: str | None = None
    """Why no registry is asked about it."""
    doubt: str | None = None
    """Why the registry's not having it would prove nothing."""
    is_unresolved: bool = False
    """A project imports it, and neither has nor declares it."""


class _RegistrySettings(Struct):
    """The registries that a project or a document names. None is ever contacted."""

    scopes: set[str] = set()
    has_other: bool = False
    has_token: bool = False


class SpecResolver:
    """Makes specs from the case's manifests, lock files, install commands and settings."""

    def __init__(
        self, project: Project, documents: dict[str | None, Declarations], npm: Npm
    ) -> None:
        self._project = project
        self._documents = documents
        self._npm = npm
        self._registries = cache(self._read_registries)
        self.from_import = cache(self._from_import)

    def from_requirement(
        self, name: str, requirement: str, folder: str, file: str | None
    ) -> PackageSpec:
        """Return the spec of a name and a range, as a manifest or a command gives them."""
        installed = self._project.installed(folder, name)
        lock = self._project.lock(folder)
        locked = lock.chosen(folder, name, requirement) if lock else None
        if requirement.startswith("catalog:"):
            requirement = self._project.catalogued(folder, name, requirement.partition(":")[2])
        real, requirement = unaliased(name, requirement.strip())
        scope = names.scope_of(real)
        said = self._registries(folder, file)
        is_known = names.is_well_known(real)
        is_foreign = bool(locked and self._is_foreign(locked.address))
        private = doubt = None
        origins = (why for pattern, why in _NON_REGISTRY_SOURCES if pattern.match(requirement))
        if origin := next(origins, None):
            private = f"it comes from {origin}"
        elif installed and installed.data.get("private"):
            private = "it is linked into node_modules from a folder"
        elif scope not in self._npm.settings.scopes and (
            scope in said.scopes or (not is_known and (said.has_other or (scope and is_foreign)))
        ):
            private = "the project takes it from a registry that is not in your own npm settings"
        elif installed:
            doubt = "it is installed, but the registry does not have it"
        elif is_foreign or (locked and scope):
            doubt = "it is in the lock file, and may be private"
        elif scope and (
            said.has_token or scope in self._own_scopes() or _PLACEHOLDER_SCOPE.fullmatch(scope)
        ):
            doubt = PRIVATE_SCOPE
        return PackageSpec(
            name=real,
            requirement=requirement,
            chosen_by="pin" if versions.exact(requirement) else "newest",
            is_declared=True,
            private=private,
            doubt=doubt,
        )

    def locked_version(self, name: str, spec: PackageSpec, folder: str) -> str | None:
        """Return the version in the lock file, unless it no longer fits the manifest."""
        lock, manifest = self._project.lock(folder), self._project.declaring(folder, name)
        asked = manifest.requirements[name] if manifest else ""
        found = lock.chosen(manifest.folder if manifest else folder, name, asked) if lock else None
        return found.version if found and _fits(found.version, spec) else None

    def _from_import(self, name: str, folder: str, file: str | None) -> PackageSpec:
        """Return an import's spec. `file` is the answer that holds it, or else empty."""
        document = self._documents.get(file)
        said = [m for m in (document.mentions if document else ()) if m.name == name]
        manifest = self._project.declaring(folder, name)
        if said and (said[-1].requirement or not manifest):
            return self.from_requirement(name, said[-1].requirement, folder, file)
        wanted = manifest.requirements[name] if manifest else ""
        spec = self.from_requirement(name, wanted, folder, file)
        spec = replace(spec, is_declared=bool(manifest))
        installed = self._project.installed(folder, name)
        version = installed.data.get("version") if installed else None
        if spec.chosen_by == "pin" or spec.private:
            return spec
        if isinstance(version, str) and _fits(version, spec):
            return replace(spec, requirement=version, chosen_by="environment")
        locked = self.locked_version(name, spec, folder)
        return replace(spec, requirement=locked, chosen_by="pin") if locked else spec

    def _own_scopes(self) -> set[str | None]:
        made = (name for each in self._documents.values() for name in each.own_names)
        return {names.scope_of(name) for name in (*self._project.members, *made)}

    def _read_registries(self, folder: str, file: str | None) -> _RegistrySettings:
        paths = self._project.settings(folder, *kinds.REGISTRY_FILES)
        texts = [self._project.texts[path] for path in paths]
        if (document := self._documents.get(file)) and not document.is_manifest:
            texts.append(document.text)
        said = _RegistrySettings()
        for text in (re.sub(r"(?m)^\s*[#;].*", "", each) for each in texts):
            for scope, address, yarn_scope, yarn_address in _SCOPE_SETTING.findall(text):
                if self._is_foreign(address or yarn_address):
                    said.scopes.add(scope or f"@{yarn_scope}")
            said.has_other |= any(map(self._is_foreign, _MAIN_SETTING.findall(text)))
            said.has_token |= bool(_TOKEN.search(text))
        return said

    def _is_foreign(self, address: str) -> bool:
        try:
            host = address if address.startswith("$") else host_of(address.strip("\"'"))
        except ValueError:
            return True
        if not host or host == host_of(self._npm.address_for("")):
            return False
        # Yarn's default is another name for the public registry.
        return host != host_of(public_address()) and "yarnpkg" not in host


def _fits(version: str, spec: PackageSpec) -> bool:
    if not versions.exact(version):
        return False
    return spec.requirement in ("", "latest") or bool(versions.satisfies(version, spec.requirement))
