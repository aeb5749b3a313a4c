"""One index, on the web or in a folder, and whether its 404s can be trusted."""

from html import escape
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.http import Http, Response, host_of
from sayso.core.paths import path_of_uri
from sayso.packages.pypi import pages
from sayso.packages.pypi.project import IndexProject

_ACCEPT = {
    "Accept": "application/vnd.pypi.simple.v1+json, "
    "application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"
}
_ABSENT = (404, 410)
_CANARIES = ("six", "pip", "requests")


class AccessDeniedError(UnavailableError):
    """The index wants credentials. Some say that of every project they do not hold."""


class IndexServer:
    def __init__(self, url: str, http: Http, cache: Cache) -> None:
        self._url = url
        self._http = http
        self._cache = cache
        self._canary: str | None = None
        self.is_local = url.startswith("file:")
        self.label = f"the index at {local_path(url) if self.is_local else host_of(url)}"

    def project(self, name: str) -> IndexProject | None:
        """None when the index says that it has no such project."""
        page = self._read_folder(name) if self.is_local else self._fetch(name)
        if page is None:
            return None
        try:
            doubt = None if self.is_local else pages.doubt_about(page)
            project = pages.read_page(name, page.body, page.url)
            if doubt and not project.releases:
                raise ValueError(doubt)
        except ValueError as error:
            raise UnavailableError(f"{self.label} sent an unusable page: {error}") from None
        if project.releases and not self._canary and not self.is_local:
            self._canary = name
            self._cache.put("canaries", self._url, name)
        return replace(project, doubt=doubt and f"{self.label} sent a doubtful page: {doubt}")

    def is_healthy(self) -> bool:
        """Whether it serves anything just now. Indexes under repair answer 404 to everything."""
        if self.is_local:
            return True  # pip skips a folder that is not there.
        canary = self._canary or self._cache.get("canaries", self._url, str)
        for name in dict.fromkeys(filter(None, (canary, *_CANARIES))):
            try:
                if self.project(name):
                    return True
            except AccessDeniedError:
                continue
        root = self._http.get(self._url, _ACCEPT)
        return root.status == 200 and pages.lists_projects(root.body)

    def _fetch(self, name: str) -> Response | None:
        response = self._http.get(f"{self._url}{name}/", _ACCEPT)
        if response.status == 200:
            return response
        if response.status in _ABSENT:
            return None
        if response.status in (401, 403):
            raise AccessDeniedError(f"{self.label} refused access ({response.status})")
        raise UnavailableError(f"{self.label} answered {response.status}")

    def _read_folder(self, name: str) -> Response | None:
        folder, url = local_path(self._url) / name, f"{self._url}{name}/"
        try:
            if (folder / "index.html").is_file():
                return Response(200, url, {}, (folder / "index.html").read_bytes())
            files = sorted(folder.iterdir()) if folder.is_dir() else []
        except OSError as error:
            raise UnavailableError(f"{self.label} cannot be read: {error.strerror}") from None
        links = "".join(f'<a href="{escape(quote(file.name))}"></a>' for file in files)
        return Response(200, url, {}, links.encode()) if links else None


def local_path(url: str) -> Path:
    return Path(path_of_uri(url))
