"""The base class of HTTP registries: caching, and confirming that a 404 means absence."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar

from msgspec import MsgspecError, Struct

from sayso.core.cache import Cache
from sayso.core.errors import InputError, UnavailableError
from sayso.core.http import Http, Response, host_of
from sayso.packages.interface import Package, Release, UnconfirmedAbsenceError, is_fresh
from sayso.packages.memo import Memo


class _Answer(Struct, frozen=True):
    package: Package | None
    asked_at: float


class RemoteRegistry(ABC):
    """A `Registry` at one address. A subclass fetches one name and compares versions."""

    canaries: ClassVar[tuple[str, ...]]
    """Packages that every working copy of the registry has."""
    absent: ClassVar[tuple[int, ...]] = (404, 410)

    def __init__(self, url: str, http: Http, cache: Cache) -> None:
        try:
            self._url = http.extract_credentials(url).rstrip("/") + "/"
            self.label = f"the registry at {host_of(self._url)}"
        except ValueError:
            raise InputError("a registry's address in your settings is not valid") from None
        self._http = http
        self._cache = cache
        self._answers: Memo[_Answer] = Memo(1024)
        self._canary: str | None = None

    @abstractmethod
    def satisfies(self, version: str, requirement: str) -> bool | None: ...

    @abstractmethod
    def _fetch(self, name: str) -> Package | None:
        """Fetch a package; None if the server lacks it. Raises ValueError on an unusable reply."""

    def package(self, name: str, since: float | None = None) -> Package | None:
        def usable(answer: _Answer) -> bool:
            if since is not None:
                return answer.asked_at >= since
            found = answer.package
            has_releases, doubt = (bool(found.releases), found.doubt) if found else (False, None)
            return is_fresh(answer.asked_at, has_releases, bool(doubt), self._http.offline)

        def load() -> _Answer:
            key = f"{name} {type(self).__name__} {self._url}"
            answer = self._cache.get("packages", key, _Answer)
            if answer is None or not usable(answer):
                answer = _Answer(self._confirmed(name), time.time())
                if not (answer.package and answer.package.doubt):
                    self._cache.put("packages", key, answer)
            return answer

        package = self._answers.get(name, load, usable).package
        if package and package.doubt and (since is not None or not package.releases):
            raise UnavailableError(package.doubt)
        return package

    def serves_unlisted(self, name: str, version: str) -> bool:
        """Whether this exact version can be fetched, though the package's list omits it."""
        key = f"{name} {version} {self._url}"
        if self._cache.get("unlisted", key, bool):
            return True
        with self._reading():
            served = self._fetch_unlisted(name, version)
        if served:
            self._cache.put("unlisted", key, served)
        return served

    def _fetch_unlisted(self, name: str, version: str) -> bool:
        return False

    def _get(self, path: str, headers: Mapping[str, str] | None = None) -> bytes | None:
        """The body at a path under the registry's address; None when nothing is there."""
        response = self._response(path, headers)
        return response.body if response else None

    def _doubt_about(self, lines: Response, has_its_end: bool = True) -> str | None:
        """Return why a list of lines, which still parses without its end, may be truncated."""
        if lines.is_framed and has_its_end:
            return None
        return f"{self.label} sent a list of versions that may be cut short"

    def _response(self, path: str, headers: Mapping[str, str] | None = None) -> Response | None:
        response = self._http.get(self._url + path, headers)
        if response.status == 200:
            return response
        if response.status in self.absent:
            return None
        verb = "refused access" if response.status in (401, 403) else "gave no usable answer"
        raise UnavailableError(f"{self.label} {verb} ({response.status})")

    def _confirmed(self, name: str) -> Package | None:
        if package := self._read(name):
            if package.releases and not self._canary:
                self._canary = name
                self._cache.put("canaries", self._url, name)
            return package
        # Registries under repair answer 404 to everything.
        seen = self._canary or self._cache.get("canaries", self._url, str)
        others = dict.fromkeys(each for each in (seen, *self.canaries) if each and each != name)
        if not any(map(self._read, others)):
            raise UnconfirmedAbsenceError(f"{self.label} answers 404 for every package")
        if name in self.canaries:
            raise UnconfirmedAbsenceError(f"{self.label} lacks this widely used package")
        return None

    def _read(self, name: str) -> Package | None:
        with self._reading():
            return self._fetch(name)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, RecursionError, MsgspecError):
            raise UnavailableError(f"{self.label} sent a reply that cannot be read") from None


def with_latest(
    name: str, releases: list[Release], is_final: Callable[[str], bool], doubt: str | None = None
) -> Package:
    """A package whose `latest` is the newest final release that was not withdrawn."""
    final = [each.version for each in releases if each.yanked is None and is_final(each.version)]
    return Package(name, tuple(releases), tags={"latest": final[-1]} if final else {}, doubt=doubt)
