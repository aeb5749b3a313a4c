"""A Go module proxy. A name is a module's path, with its `/vN`."""

import re

import msgspec

from sayso.core.errors import UnavailableError
from sayso.core.http import Response
from sayso.packages import semver
from sayso.packages.interface import Package, Release, UnconfirmedAbsenceError
from sayso.packages.remote import RemoteRegistry, with_latest

_PATH = re.compile(r"[a-z0-9][a-z0-9.-]*(?:/[\w~-][\w.~-]*)*", re.ASCII)
_SERIES = re.compile(r"v\d+(?:\.\d+)?")
_REVISION = re.compile(r"\w[\w.+-]{0,200}", re.ASCII)
_DEPRECATION = re.compile(
    r"(?m)^//\s*Deprecated:(.*(?:\n//.*)*)\nmodule\b|^module\b.*//\s*Deprecated:(.*)"
)
_RETRACTIONS = re.compile(r"(?m)^retract\s*(?:\((?s:(.*?))^\)|(.*))")
_RETRACTED = re.compile(r"(?m)^\s*\[?\s*(v[^\s,\]]+)(?:\s*,\s*(v[^\s\]]+))?[^/\n]*(?://(.*))?")


class _Info(msgspec.Struct, rename="pascal"):
    version: str


class GoProxy(RemoteRegistry):
    canaries = ("golang.org/x/text", "github.com/google/uuid")

    def satisfies(self, version: str, requirement: str) -> bool | None:
        if _SERIES.fullmatch(requirement):
            return version.startswith(f"{requirement}.")
        wanted = semver.parse(requirement) if requirement.startswith("v") else None
        return semver.parse(version) == wanted if wanted else None

    def _fetch(self, name: str) -> Package | None:
        if not _PATH.fullmatch(name):
            return None
        module = _escaped(name)
        listed = self._get_in_time(f"{module}/@v/list")
        rows = listed.body.decode().splitlines() if listed else []
        versions = [row.split()[0] for row in rows if row.strip()]
        if not all(map(semver.parse, versions)):
            raise ValueError("it is not a list of versions")
        if not versions:
            # A module with no tags lists nothing, and one whose repository is gone has no list.
            if latest := self._get(f"{module}/@latest"):
                versions = [msgspec.json.decode(latest, type=_Info).version]
            elif listed is None:
                return None
            else:
                raise UnconfirmedAbsenceError(f"{self.label} knows the path, but no version of it")
        versions.sort(key=semver.order)
        # The newest go.mod speaks for every version.
        newest = max(reversed(versions), key=lambda each: ("+" not in each, semver.is_final(each)))
        notes = (self._get(f"{module}/@v/{_escaped(newest)}.mod") or b"").decode(errors="replace")
        releases = _releases(versions, notes.replace("\r", ""))
        doubt = self._doubt_about(listed) if listed else None
        return with_latest(name, releases, semver.is_final, doubt)

    def _fetch_unlisted(self, name: str, version: str) -> bool:
        """Whether the proxy serves a commit, branch or pseudo-version, which it never lists."""
        if not _PATH.fullmatch(name) or not _REVISION.fullmatch(version):
            return False
        info = self._get_in_time(f"{_escaped(name)}/@v/{_escaped(version)}.info")
        return info is not None and bool(msgspec.json.decode(info.body, type=_Info).version)

    def _get_in_time(self, path: str) -> Response | None:
        """Fetch a path. Raises UnavailableError for a 404 that means that the proxy timed out."""
        page = self._response(path)
        if page is None and b"timed out" in self._http.get(self._url + path, expect=404).body:
            raise UnavailableError(f"{self.label} timed out fetching the module")
        return page


def _escaped(text: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", text)


def _releases(versions: list[str], go_mod: str) -> list[Release]:
    notice = _DEPRECATION.search(go_mod)
    advice = (notice[1] or notice[2] or "").replace("\n//", " ") if notice else None
    retracted = [
        (semver.order(low), semver.order(high or low), why.strip())
        for block, single in _RETRACTIONS.findall(go_mod)
        for low, high, why in _RETRACTED.findall(block or single)
    ]

    def retraction(version: str) -> str | None:
        key = semver.order(version)
        return next((why for low, high, why in retracted if low <= key <= high), None)

    return [Release(v, retraction(v), advice and " ".join(advice.split())) for v in versions]
