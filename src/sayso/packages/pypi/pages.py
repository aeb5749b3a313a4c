"""Reads an index's project pages, in the JSON and HTML forms."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote, urljoin

import msgspec
from msgspec import Struct
from packaging.version import InvalidVersion, Version

from sayso.core.http import Response
from sayso.packages.pypi.project import File, IndexProject

_SDIST = re.compile(r"\.(tar\.gz|tgz|tar\.bz2|tar\.xz|tar|zip)$")
_OPENING = re.compile(rb"(?i)<(?:html|body)[\s>]")
_CLOSING = re.compile(rb"(?i)</(?:html|body)\s*>")
_PLAIN_START = re.compile(r"(?:(?:\.\./)+|/)(?=\w)")
_joined: Callable[[str, str], str] = lru_cache(maxsize=64)(urljoin)


class _JsonFile(Struct, rename="kebab"):
    filename: str
    url: str
    hashes: dict[str, Any] | None = None
    requires_python: Any = None
    yanked: Any = None
    upload_time: Any = None
    size: Any = None


class _JsonPage(Struct, rename="kebab"):
    files: list[_JsonFile]
    meta: dict[str, Any] | None = None
    project_status: dict[str, Any] | str | None = None


def read_page(name: str, body: bytes, url: str) -> IndexProject:
    """Parse a project page. Raises ValueError for any other, such as a sign-in form."""
    # Mirrors mislabel the content type, so the body decides.
    project = _from_json(name, body, url) if _is_json(body) else _from_html(name, body, url)
    schemes = ("http:", "https:", "file:") if url.startswith("file:") else ("http:", "https:")
    for files in project.releases.values():
        if not all(file.url.startswith(schemes) for file in files):
            raise ValueError("it links to a file that is not on the web")
    return project


def doubt_about(page: Response) -> str | None:
    """Return why a page may be truncated, or None. Raises ValueError if it surely is.

    A proxy may pass a cut page on with a length that fits, so the page's own end counts first.
    """
    if _is_json(page.body) or _CLOSING.search(page.body):
        return None  # JSON that was cut does not parse.
    body = page.body.lower().rstrip()
    is_in_link = body.rfind(b"<a ") > body.rfind(b"</a")
    if _OPENING.search(body) or is_in_link or body.rfind(b"<") > body.rfind(b">"):
        raise ValueError("it was cut short")
    return None if page.is_framed else "it has no length and no end tag, so it may be cut short"


def pick_from(name: str, links: list[bytes], url: str) -> IndexProject | None:
    """The project's files among the links of a page that lists many projects."""
    wanted = _letters(name.encode())
    own = b"</a>".join(link for link in links if wanted in _letters(link))
    try:
        return read_page(name, own, url) if own else None
    except ValueError:
        return None


def lists_projects(body: bytes) -> bool:
    """Whether this is the root page of an index that holds something."""
    if _is_json(body):
        return bool(re.search(rb'"projects"\s*:\s*\[\s*\{', body))
    links = re.finditer(rb"""(?i)<a\s[^>]*href=["']?([^"'\s>]+)[^>]*>\s*([\w.-]+)/?\s*<""", body)
    return any(
        _letters(link[1].rstrip(b"/").rpartition(b"/")[2]) == _letters(link[2]) != b""
        for link in links
    )


def merged(projects: list[IndexProject]) -> IndexProject:
    """One project from what several indexes hold, as pip sees it. The first listing wins."""
    if len(projects) == 1:
        return projects[0]
    files: dict[str, File] = {}
    for project in projects:
        for release in project.releases.values():
            for file in release:
                files.setdefault(file.filename, file)
    marked = next((project for project in projects if project.quarantined), projects[0])
    doubt = next(filter(None, (project.doubt for project in projects)), None)
    releases = _by_version(marked.name, files.values())
    return msgspec.structs.replace(marked, releases=releases, doubt=doubt)


def _letters(name: bytes) -> bytes:
    return re.sub(rb"[-_.]", b"", name).lower()


def _is_json(body: bytes) -> bool:
    return body[:100].lstrip().startswith(b"{")


def _from_json(name: str, body: bytes, url: str) -> IndexProject:
    try:
        page = msgspec.json.decode(body, type=_JsonPage)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError("its JSON is not a project page") from error
    meta: dict[str, Any] = page.meta or {}
    status, reason = meta.get("project-status"), meta.get("project-status-reason")
    status = marker = page.project_status or status
    if isinstance(marker, dict):
        status, reason = marker.get("status"), marker.get("reason")
    files = (
        File(
            file.filename,
            _absolute(url, file.url),
            _text((file.hashes or {}).get("sha256")),
            _text(file.requires_python),
            (_text(file.yanked) or "") if file.yanked else None,
            _timestamp(file.upload_time),
            file.size if isinstance(file.size, int) and file.size > 0 else None,
        )
        for file in page.files
    )
    return IndexProject(name, _by_version(name, files), status == "quarantined", _text(reason))


class _HtmlPage(HTMLParser):
    """Collects the links, the base address and the `pypi:` metadata of a project page."""

    def __init__(self) -> None:
        super().__init__()
        self.links: list[dict[str, str]] = []
        self.base = ""
        self.meta: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "a" and "href" in given:
            self.links.append(given)
        elif tag == "base":
            self.base = self.base or given.get("href", "")
        elif tag == "meta" and given.get("name", "").startswith("pypi:"):
            self.meta[given["name"].removeprefix("pypi:")] = given.get("content", "")


def _from_html(name: str, body: bytes, url: str) -> IndexProject:
    page = _HtmlPage()
    # To a browser `<![` opens a comment, where the parser raises.
    page.feed(body.decode(errors="replace").replace("<![", "<!-["))
    if Version(page.meta.get("repository-version", "1")).major > 1:
        raise ValueError("it uses a newer form of the index API")
    base = urljoin(url, page.base)

    def files() -> Iterator[File]:
        for link in page.links:
            address, fragment = _absolute(base, link["href"]), link["href"].partition("#")[2]
            yield File(
                unquote(address.partition("?")[0].rpartition("/")[2]),
                address,
                fragment.removeprefix("sha256=") if fragment.startswith("sha256=") else None,
                link.get("data-requires-python") or None,
                link.get("data-yanked"),
                _timestamp(link.get("data-upload-time")),
            )

    releases = _by_version(name, files())
    if not releases and not page.meta:
        raise ValueError("it is not a project page")
    quarantined = page.meta.get("project-status") == "quarantined"
    return IndexProject(name, releases, quarantined, page.meta.get("project-status-reason"))


def _by_version(name: str, files: Iterable[File]) -> dict[str, list[File]]:
    prefix = re.compile("[-_.]+".join(map(re.escape, name.split("-"))) + "-", re.IGNORECASE)
    by_text: dict[str, list[File]] = {}
    for file in files:
        if not (start := prefix.match(file.filename)):
            continue
        rest = file.filename[start.end() :]
        if file.is_wheel and rest.count("-") in (3, 4):
            by_text.setdefault(rest.partition("-")[0], []).append(file)
        elif suffix := _SDIST.search(rest):
            by_text.setdefault(rest[: suffix.start()], []).append(file)
    by_version: dict[Version, list[File]] = {}
    for text, group in by_text.items():
        with suppress(InvalidVersion):  # Installers skip these too.
            by_version.setdefault(Version(text), []).extend(group)
    return {str(version): by_version[version] for version in sorted(by_version)}


def _absolute(base: str, link: str) -> str:
    # Joining is slow, and a large project lists thousands of files that start alike.
    link = link.partition("#")[0]
    if link.startswith(("https://", "http://")):
        return link
    if (start := _PLAIN_START.match(link)) and "/." not in link[start.end() :]:
        return _joined(base, start[0]) + link[start.end() :]
    return urljoin(base, link)


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def _timestamp(value: object) -> float | None:
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
