"""A package index on loopback, with small releases built from dicts of files.

with Registry(tmp_path) as registry:
    registry.add("example-tides", "1.0", {"example_tides/__init__.py": "def height(): ..."})
    registry.use(monkeypatch)  # Or pass registry.environment() to a child process.
"""

import base64
import hashlib
import io
import json
import os
import re
import tarfile
import threading
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

Files = Mapping[str, str | bytes]
Failure = int | str | Callable[[BaseHTTPRequestHandler], None]
"""A status, "hang", or a function that writes the reply."""


def metadata(
    name: str,
    version: str,
    requires: Iterable[str] = (),
    extras: Iterable[str] = (),
    summary: str = "",
    docs_url: str | None = None,
) -> str:
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", f"Summary: {summary}"]
    lines += [f"Requires-Dist: {line}" for line in requires]
    lines += [f"Provides-Extra: {extra}" for extra in extras]
    lines += [f"Project-URL: Documentation, {docs_url}"] if docs_url else []
    return "\n".join(lines) + "\n"


def build_wheel(name: str, version: str, files: Files, **fields: Any) -> bytes:
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
        wheel.writestr(f"{info}/METADATA", metadata(name, version, **fields))
    return buffer.getvalue()


def build_sdist(name: str, version: str, files: Files, **fields: Any) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for path, content in {"PKG-INFO": metadata(name, version, **fields), **files}.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(f"{name}-{version}/{path}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def environment_for(index_url: str) -> dict[str, str]:
    """Variables that send sayso to this index and nowhere else."""
    others = ("PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX")
    others += ("PIP_FIND_LINKS", "UV_FIND_LINKS", "PIP_NO_INDEX")
    return dict.fromkeys((*others, "UV_EXTRA_INDEX_URL", "UV_CONFIG_FILE"), "") | {
        "PIP_INDEX_URL": index_url,
        "PIP_CONFIG_FILE": os.devnull,
        "UV_NO_CONFIG": "1",
        "no_proxy": "127.0.0.1",
    }


class Request(NamedTuple):
    path: str
    headers: Mapping[str, str]


class Registry:
    """Serves from the moment it is made until `close`. Archives are also kept in `folder`."""

    def __init__(
        self, folder: Path, *, html: bool = False, ranges: bool = True, login: str | None = None
    ) -> None:
        """`login` is `user:password`, which every request must then carry."""
        self.folder = folder / "archives"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.html, self.ranges, self.login = html, ranges, login
        self.projects: dict[str, list[dict[str, Any]]] = {}
        self.quarantined: set[str] = set()
        self.requests: list[Request] = []
        self.closing = threading.Event()
        self._failures: list[list[Any]] = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._server.request_queue_size = 64
        self._server.server_bind()
        self._server.server_activate()
        self._server.registry = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.address}/simple/"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def add(
        self,
        name: str,
        version: str = "1.0",
        files: Files | None = None,
        *,
        sdist: bool = False,
        tag: str = "py3-none-any",
        content: bytes | None = None,
        requires_python: str | None = None,
        yanked: bool | str = False,
        age_days: float = 1000,
        **fields: Any,
    ) -> dict[str, Any]:
        """Publish a file and give its entry on the page. `fields` are those of `metadata`."""
        stem = name.replace("-", "_")
        files = {f"{stem}/__init__.py": ""} if files is None else files
        filename = f"{name}-{version}.tar.gz" if sdist else f"{stem}-{version}-{tag}.whl"
        if content is None:
            content = (build_sdist if sdist else build_wheel)(name, version, files, **fields)
        (self.folder / filename).write_bytes(content)
        entry = {
            "filename": filename,
            "url": f"../../files/{filename}",
            "hashes": {"sha256": hashlib.sha256(content).hexdigest()},
            "requires-python": requires_python,
            "yanked": yanked,
            "size": len(content),
            "upload-time": (datetime.now(UTC) - timedelta(days=age_days)).isoformat(),
        }
        self.projects.setdefault(re.sub(r"[-_.]+", "-", name).lower(), []).append(entry)
        return entry

    def quarantine(self, name: str) -> None:
        self.projects[name] = []
        self.quarantined.add(name)

    def fail(self, how: Failure, path: str = "", times: int | None = None) -> None:
        """Answer so to requests whose path holds `path`: `fail(404)` is an index under repair."""
        self._failures.append([how, path, times])

    def recover(self) -> None:
        self._failures.clear()

    def asked_about(self, text: str) -> bool:
        return any(text in request.path for request in self.requests)

    def environment(self) -> dict[str, str]:
        return environment_for(
            self.url.replace("//", f"//{self.login}@" if self.login else "//", 1)
        )

    def use(self, monkeypatch: Any) -> None:
        for name, value in self.environment().items():
            monkeypatch.setenv(name, value)

    def close(self) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self) -> "Registry":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def failure_for(self, path: str) -> Failure | None:
        for failure in self._failures:
            how, part, times = failure
            if part in path and times != 0:
                failure[2] = times and times - 1
                return how
        return None

    def page(self, name: str) -> bytes:
        status = "quarantined" if name in self.quarantined else "active"
        if not self.html:
            page = {"meta": {"api-version": "1.4"}, "name": name, "files": self.projects[name]}
            return json.dumps(page | {"project-status": {"status": status}}).encode()
        lines = [f'<meta name="pypi:project-status" content="{status}">']
        for file in self.projects[name]:
            link = f'<a href="{file["url"]}#sha256={file["hashes"]["sha256"]}"'
            if bound := file["requires-python"]:
                link += f' data-requires-python="{escape(bound)}"'
            if yanked := file["yanked"]:
                link += " data-yanked" if yanked is True else f' data-yanked="{escape(yanked)}"'
            lines.append(f"{link}>{file['filename']}</a>")
        return "\n".join(lines).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        registry: Registry = self.server.registry
        registry.requests.append(Request(self.path, dict(self.headers)))
        with suppress(ConnectionError):
            self._answer(registry)

    def do_HEAD(self) -> None:
        """uv asks this before it reads part of a wheel, and takes 501 for an outage."""
        self.reply(405)

    def _answer(self, registry: Registry) -> None:
        failure = registry.failure_for(self.path)
        login = f"Basic {base64.b64encode((registry.login or '').encode()).decode()}"
        folder, _, name = self.path.strip("/").partition("/")
        if failure == "hang":
            registry.closing.wait(60)
        elif callable(failure):
            failure(self)
        elif failure:
            self.reply(int(failure))
        elif registry.login and self.headers["Authorization"] != login:
            self.reply(401)
        elif folder == "simple" and not name:
            links = (f'<a href="{name}/">{name}</a>' for name in registry.projects)
            self.reply(200, "\n".join(links).encode(), {"Content-Type": "text/html"})
        elif folder == "simple" and name in registry.projects:
            kind = "text/html" if registry.html else "application/vnd.pypi.simple.v1+json"
            self.reply(200, registry.page(name), {"Content-Type": kind})
        elif folder == "files" and (registry.folder / name).is_file():
            self.send_file((registry.folder / name).read_bytes(), registry.ranges)
        else:
            self.reply(404)

    def send_file(self, content: bytes, ranges: bool) -> None:
        if ranges and (span := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"] or "")):
            start, last = int(span[1]), min(int(span[2]), len(content) - 1)
            headers = {"Content-Range": f"bytes {start}-{last}/{len(content)}"}
            self.reply(206, content[start : last + 1], headers)
        else:
            self.reply(200, content)

    def reply(self, status: int, body: bytes = b"", headers: Mapping[str, str] = {}) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: Any) -> None:
        """`Registry.requests` is the log."""


def example_registry(folder: Path) -> Registry:
    """A running index that holds what the examples in the package rules name."""
    registry = Registry(folder)
    tides = {
        "example_tides/__init__.py": "def height(port: str) -> float:\n    return 0.0\n_TABLE = {}"
    }
    plot = {"requires": ['example-charts; extra == "plot"'], "extras": ["plot"]}
    registry.add("example-tides", "1.0.0", tides, **plot)
    registry.add("example-tides", "1.1.0", tides, yanked="heights are in feet", **plot)
    registry.add("example-tides", "1.2.0", tides, **plot)
    registry.add("example-tides", "2.0.0", tides, **plot)
    registry.add("example-charts", "1.0.0")
    registry.add("example-soup", "4.0.0", {"example_broth/__init__.py": ""})
    registry.add("example-squat", "0.0.1", age_days=2)
    registry.quarantine("example-malware")
    return registry
