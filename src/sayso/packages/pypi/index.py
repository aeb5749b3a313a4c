"""The user's package indexes, seen as one.

Modules that parse or fetch are imported where they are used, so that a check which the cache
can answer never loads them.
"""

import re
import time
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.core.cache import Cache
from sayso.core.errors import InputError, UnavailableError
from sayso.core.http import Http
from sayso.packages.interface import UnconfirmedAbsenceError, is_fresh
from sayso.packages.memo import Memo
from sayso.packages.pypi import names
from sayso.packages.pypi.addresses import configured_addresses, public_address
from sayso.packages.pypi.project import IndexProject, NotCarriedError
from sayso.packages.pypi.release import FileTree
from sayso.packages.pypi.store import Store

if TYPE_CHECKING:
    from sayso.packages.pypi.flat import FlatIndex
    from sayso.packages.pypi.server import IndexServer


_FINAL = re.compile(r"[\d!.]+(post\d+)?")
_VALID_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,199}")


class _Answer(Struct, frozen=True):
    project: IndexProject | None
    asked_at: float
    doubt: str | None = None
    """Why an index might hold releases that `project` lacks."""


class Index:
    """A thread-safe view of all the indexes. Look-ups raise UnavailableError."""

    def __init__(self, http: Http, cache: Cache) -> None:
        addresses = configured_addresses()
        if addresses.certificates:
            http.trust(addresses.certificates)
        try:
            self._main = addresses.main and http.extract_credentials(addresses.main)
            self._extra = [http.extract_credentials(url) for url in addresses.extra]
            self._flat = [http.extract_credentials(url) for url in addresses.flat]
        except ValueError:
            raise InputError("an index address in your pip or uv settings is not valid") from None
        self._no_index = addresses.no_index
        self._http = http
        self._cache = cache
        self._answers: Memo[_Answer] = Memo(256)
        self.offline = http.offline
        indexes = ["no-index"] if self._no_index else [self._main or "public", *self._extra]
        self.key = " ".join([*indexes, *self._flat])
        """Identifies these indexes in the cache."""
        self.store = Store(http, cache, self.key)

    @property
    def label(self) -> str:
        if self._no_index:
            return "your `find-links`"
        main = self._servers[0].label if self._main else "the public package index"
        return f"{main} (with your extra indexes)" if self._extra else main

    def project(self, name: str, since: float | None = None) -> IndexProject | None:
        """The project, or None if it is confirmed absent.

        Before saying that a release is missing, pass `since`: the answer is then no older
        than that time, and every index has answered.
        """
        name = names.canonical(name)
        if not _VALID_NAME.fullmatch(name):
            return None

        def usable(answer: _Answer) -> bool:
            if since is not None:
                return answer.asked_at >= since
            found = answer.project
            has_releases, doubt = (bool(found.releases), found.doubt) if found else (False, None)
            return is_fresh(answer.asked_at, has_releases, bool(doubt), self.offline)

        def load() -> _Answer:
            key = f"{name} {self.key}"
            answer = self._cache.get("projects", key, _Answer)
            if answer is None or not usable(answer):
                answer = self._ask(name)
                if not (answer.project and answer.project.doubt):
                    self._cache.put("projects", key, answer)
            return answer

        answer = self._answers.get(name, load, usable)
        if since is not None and answer.doubt:
            raise UnavailableError(answer.doubt)
        return answer.project

    def versions(self, name: str) -> list[str]:
        """The final releases that are not yanked, oldest first."""
        project = self.project(name)
        if project is None:
            return []
        return [v for v in project.releases if _FINAL.fullmatch(v) and not project.is_yanked(v)]

    def browse(self, name: str, version: str) -> FileTree:
        """A release's files, each fetched when it is first read."""
        from sayso.packages.pypi.selection import best_file

        project = self.project(name)
        if project is None or version not in project.releases:
            raise UnavailableError(f"{self.label} has no {name} {version}")
        file = best_file(project.releases[version], None)
        return self.store.browse(self.store.listing(project.name, version, file))

    @cached_property
    def _servers(self) -> "list[IndexServer | FlatIndex]":
        from sayso.packages.pypi.flat import FlatIndex
        from sayso.packages.pypi.server import IndexServer

        urls = [] if self._no_index else [self._main or public_address(), *self._extra]
        servers = [IndexServer(url, self._http, self._cache) for url in urls]
        return [*servers, *(FlatIndex(url, self._http) for url in self._flat)]

    def _ask(self, name: str) -> _Answer:
        from sayso.packages.pypi.pages import merged
        from sayso.packages.pypi.server import AccessDeniedError

        found: list[IndexProject] = []
        doubt: UnavailableError | None = None
        for server in self._servers:
            try:
                if project := server.project(name):
                    found.append(project)
                elif not server.is_healthy():
                    raise UnconfirmedAbsenceError(f"{server.label} answers 404 for every project")
            except (AccessDeniedError, UnconfirmedAbsenceError) as error:
                # An extra index may be empty, or refuse what it does not hold. That matters
                # only when a package seems absent.
                if server is self._servers[0]:
                    raise
                doubt = error
        if found:
            project = merged(found)
            return _Answer(project, time.time(), str(doubt) if doubt else project.doubt)
        if doubt:
            raise doubt
        if self._no_index:  # A folder of archives holds only some of what exists.
            raise NotCarriedError(f"`no-index` is set, and {self.label} lacks it")
        if names.is_well_known(name):
            raise NotCarriedError(f"{self.label} lacks this widely used project")
        return _Answer(None, time.time())
