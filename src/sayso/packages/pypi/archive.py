"""A release's bytes: by Range where the server offers that, otherwise from a whole download."""

import hashlib
import re
import threading
from pathlib import Path

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.http import Http, host_of
from sayso.packages import limits
from sayso.packages.pypi.project import File
from sayso.packages.pypi.sdist import repack
from sayso.packages.pypi.server import local_path

# Below this, one request for everything is quicker than several for the parts.
_SMALL = 512 * 1024
_AS_STORED = {"Accept-Encoding": "identity"}
_SECTION = "archives"


class Archive:
    """A release's file, read as a wheel. A source archive is repacked, never built."""

    def __init__(self, name: str, file: File, key: str, http: Http, cache: Cache) -> None:
        self.filename = file.filename
        self._name = name
        self._file = file
        self._key = key
        self._http = http
        self._cache = cache
        self._lock = threading.Lock()
        self._local: Path | None = None
        if file.is_wheel and file.url.startswith("file:"):
            self._local = local_path(file.url)
        elif folder := cache.find_folder(_SECTION, key):
            self._local = folder / "wheel"
        self._by_range = file.is_wheel and (file.size is None or file.size > _SMALL)

    def size(self) -> int:
        if self._by_range and not self._local:
            if self._file.size:
                return self._file.size
            if (part := self._part(0, 1)) and part[1] > _SMALL:
                return part[1]
        return self._whole().stat().st_size

    def read(self, start: int, end: int) -> bytes:
        limits.check_limit(self.filename, end - start, limits.FILE_BYTES, "a part's size")
        if self._by_range and not self._local and (part := self._part(start, end)):
            return part[0]
        with self._whole().open("rb") as stream:
            stream.seek(start)
            return stream.read(end - start)

    def discard(self) -> bool:
        """Drop the cached copy, which may be corrupt. False if there was none."""
        if not self._cache.find_folder(_SECTION, self._key):
            return False
        self._cache.discard(_SECTION, self._key)
        return True

    def _part(self, start: int, end: int) -> tuple[bytes, int] | None:
        """The bytes and the archive's size; None when the server does not serve parts."""
        headers = {"Range": f"bytes={start}-{end - 1}", **_AS_STORED}
        response = self._http.get(self._file.url, headers, limit=end - start, expect=206)
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("content-range", ""))
        if span and int(span[1]) == start and len(response.body) == end - start:
            return response.body, int(span[2])
        self._by_range = False
        return None

    def _whole(self) -> Path:
        with self._lock:
            if not self._local:
                self._local = self._cache.folder(_SECTION, self._key, self._fill) / "wheel"
            return self._local

    def _fill(self, folder: Path) -> None:
        if self._file.url.startswith("file:"):
            repack(self._name, self.filename, local_path(self._file.url), folder / "wheel")
        elif self._file.is_wheel:
            self._download(folder / "wheel")
        else:
            self._download(folder / "sdist")
            repack(self._name, self.filename, folder / "sdist", folder / "wheel")
            (folder / "sdist").unlink()

    def _download(self, path: Path) -> None:
        file = self._file
        limits.check_limit(file.filename, file.size or 0, limits.DOWNLOAD_BYTES, "its size")
        with path.open("w+b") as stream:
            reply = self._http.get(file.url, _AS_STORED, limit=limits.DOWNLOAD_BYTES, into=stream)
            if reply.status != 200:
                host = host_of(reply.url)
                raise UnavailableError(f"{host} answered {reply.status} for {file.filename}")
            stream.seek(0)
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        if file.sha256 and digest != file.sha256.lower():
            raise limits.refused(file.filename, "it does not match the hash that the index gives")
