"""A PyPI index and an npm registry on loopback that serve only what is pinned."""

import hashlib
import json
import os
import shutil
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import platformdirs
from pypi_registry import environment_for

import sayso
from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.packages.limits import DOWNLOAD_BYTES
from sayso.packages.memo import Memo
from .pins import Pins
from .upstream import upstreams

KEPT = platformdirs.user_cache_path("sayso-pinned")
PORTS = range(24700, 24732)
# The sections of sayso's cache that hold what was downloaded, and no conclusions about it.
DOWNLOADS = {"archives", "compilers", "files", "listings", "models", "npm-releases", "releases"}


class Front:
    """Serves from the moment it is made until `close`.

    sayso's cache keys hold the index's address, so a front takes the first free one of a few fixed
    ports, and `home` is the folder that is kept for that port. Holding the port locks the folder.
    `source` is the package that will use it: what other code concluded is dropped from its cache.
    With None, that is kept.
    """

    def __init__(self, pins=None, *, ports=PORTS, kept=KEPT, source=Path(sayso.__file__).parent):
        self.pins = pins or Pins()
        self.unpinned = set()
        """The names that were asked for and that the pins do not mention."""
        self._pins_new = os.environ.get("PIN_NEW") == "1"
        self._cache = Cache(str(kept / "upstream"))
        self._upstreams = upstreams(self._cache)
        self._pages = Memo(64)
        self._server = _listen(ports)
        self._server.front = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.home = kept / str(self._server.server_port)
        _drop_stale(self.home, self.pins, source)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def environment(self):
        """Variables that send sayso here and nowhere else."""
        return environment_for(f"{self.url}/pypi/") | {
            "SAYSO_HOME": str(self.home),
            "SAYSO_NPM_URL": f"{self.url}/npm/",
            "npm_config_userconfig": os.devnull,
            "npm_config_globalconfig": os.devnull,
        }

    def use(self, monkeypatch):
        for name, value in self.environment().items():
            monkeypatch.setenv(name, value)

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        for upstream in self._upstreams.values():
            upstream.http.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def answer(self, path, span=None):
        """The status, headers and body for a page, or for a `span` of a file."""
        registry, _, rest = unquote(path).lstrip("/").partition("/")
        name, _, filename = rest.rstrip("/").partition("/-/")
        upstream = self._upstreams.get(registry)
        if not (upstream and name and (pin := self._pin(registry, name)) and pin.version):
            return 404, {}, b""
        page, files = self._pages.get(pin, lambda: self._page(upstream, pin))
        if not filename:
            return 200, {"content-type": upstream.content_type}, page
        if filename not in files:
            return 404, {}, b""
        headers = {"Accept-Encoding": "identity"} | ({"Range": span} if span else {})
        expect = 206 if span else 200
        reply = upstream.http.get(files[filename], headers, limit=DOWNLOAD_BYTES, expect=expect)
        part = {key: value for key, value in reply.headers.items() if key == "content-range"}
        return reply.status, part, reply.body

    def _pin(self, registry, name):
        if not self.pins.get(registry, name):
            if self._pins_new:
                self.pins.add(self._upstreams[registry].newest(name))
            else:
                self.unpinned.add(f"{registry} {name}")
        return self.pins.get(registry, name)

    def _page(self, upstream, pin):
        key = f"{pin} {upstream.address}"
        if not (kept := self._cache.get("pinned-pages", key, tuple[bytes, dict[str, str]])):
            page, files = upstream.page(pin)
            kept = json.dumps(page).encode(), files
            self._cache.put("pinned-pages", key, kept)
        return kept


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    allow_reuse_address = os.name != "nt"  # There it would let two fronts share a port.


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        try:
            status, headers, body = self.server.front.answer(self.path, self.headers["range"])
        except UnavailableError as error:
            print(f"{self.path}: {error}", file=sys.stderr)
            status, headers, body = 502, {}, b""
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {**headers, "content-length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

    do_HEAD = do_GET  # uv asks before it fetches a wheel.

    def log_message(self, *_):
        pass


def _listen(ports):
    for port in ports:
        with suppress(OSError):
            return _Server(("127.0.0.1", port), _Handler)
    raise OSError(f"every port from {ports[0]} to {ports[-1]} is in use")


def _drop_stale(home, pins, source):
    """Keep only the downloads, unless the same code filled the cache under the same pins."""
    wanted = f"{_hash([str(pins).encode()])} "
    if source:
        files = (path for path in sorted(source.rglob("*")) if path.suffix != ".pyc")
        wanted += _hash(path.read_bytes() for path in files if path.is_file())
    stamp = home / "filled-by"
    if not (stamp.exists() and stamp.read_text().startswith(wanted)):
        for section in Cache(str(home)).root.glob("*"):
            if section.name not in DOWNLOADS:
                shutil.rmtree(section)
    home.mkdir(parents=True, exist_ok=True)
    stamp.write_text(wanted)


def _hash(contents):
    return hashlib.sha256(b"".join(contents)).hexdigest()
