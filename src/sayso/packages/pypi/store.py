"""Releases in the cache: listed, browsed file by file, or unpacked."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec import Struct

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.packages.memo import Memo
from sayso.packages.pypi.listing import PLACEHOLDER, Listing
from sayso.packages.pypi.project import File
from sayso.packages.pypi.release import FileTree, UnpackedRelease

if TYPE_CHECKING:
    from sayso.packages.pypi.archive import Archive

T = TypeVar("T")

_RELEASES = "releases"
_MANIFEST = ".manifest"
_IMPORT = rb"\n[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))"


class _Manifest(Struct, frozen=True):
    release: UnpackedRelease


class Store:
    """Lists, reads and unpacks releases. Threads and processes may share its cache."""

    def __init__(self, http: Http, cache: Cache, index_key: str) -> None:
        self._http = http
        self._cache = cache
        self._index_key = index_key
        self._listings: Memo[Listing] = Memo(256)
        self._manifests: Memo[_Manifest | None] = Memo(256)
        self._verified: Memo[UnpackedRelease] = Memo(256)
        self._views: Memo[FileTree] = Memo(64)

    def listing(self, name: str, version: str, file: File) -> Listing:
        key = f"{name}-{version} {file.filename} {file.sha256} {self._index_key}"

        def load() -> Listing:
            listing = self._cache.get("listings", key, Listing)
            if listing is None:
                from sayso.packages.pypi.wheel import read_listing

                listing = self._with_archive(
                    name, file, key, lambda archive: read_listing(archive, key, name, version, file)
                )
                self._cache.put("listings", key, listing)
            # Some indexes sign their links, so the stored one may have expired.
            return msgspec.structs.replace(listing, file=file)

        return self._listings.get(key, load, lambda listing: listing.file.url == file.url)

    def unpacked(self, key: str) -> UnpackedRelease | None:
        """The release if it is in the cache."""
        manifest = self._manifest(key)
        return manifest.release if manifest else None

    def unpack(self, listing: Listing, stubs_for: str | None = None) -> UnpackedRelease:
        """The release with all its files in place. `release_key` finds it again."""
        key = release_key(listing, stubs_for)

        def load() -> UnpackedRelease:
            for _ in range(2):
                self._cache.folder(_RELEASES, key, lambda to: self._fill(to, listing, stubs_for))
                if manifest := self._manifest(key):
                    return manifest.release
                self._cache.discard(_RELEASES, key)
            raise UnavailableError(f"the cache at {self._cache.root} does not keep what is written")

        return self._verified.get(key, load, lambda release: release is self.unpacked(key))

    def browse(self, listing: Listing) -> FileTree:
        return self.unpacked(release_key(listing, None)) or self._views.get(
            listing.key, lambda: _View(listing, self)
        )

    def read(self, listing: Listing, path: str) -> bytes:
        """One file of a release that is not unpacked."""
        if path in listing.layout.placeholders:
            return PLACEHOLDER
        if path not in listing.layout.members:
            raise FileNotFoundError(path)
        key = f"{listing.key} {path}"
        if (content := self._cache.get("files", key, bytes)) is None:
            fetched: dict[str, bytes] = {}
            self._extract(listing, [path], fetched.__setitem__)
            self._cache.put("files", key, content := fetched[path])
        return content

    def _manifest(self, key: str) -> _Manifest | None:
        def load() -> _Manifest | None:
            if not (folder := self._cache.find_folder(_RELEASES, key)):
                return None
            try:
                content = (folder / _MANIFEST).read_bytes()
                # The root is filled in here, so that the cache can be moved or restored.
                return msgspec.msgpack.decode(
                    content, type=_Manifest, dec_hook=lambda kind, value: folder
                )
            except (OSError, ValueError, msgspec.MsgspecError):
                return None

        return self._manifests.get(key, load, lambda m: m is not None and m.release.root.is_dir())

    def _fill(self, site: Path, listing: Listing, stubs_for: str | None) -> None:
        layout = listing.layout
        imports: set[str] = set()
        for parent in {path.rpartition("/")[0] for path in (*layout.members, *layout.placeholders)}:
            (site / parent).mkdir(parents=True, exist_ok=True)

        def write(path: str, content: bytes) -> None:
            (site / path).write_bytes(content)
            if path.endswith((".py", ".pyi")):
                imports.update(_imported(content))

        self._extract(listing, layout.members, write)
        for path in layout.placeholders:
            (site / path).write_bytes(PLACEHOLDER)
        release = UnpackedRelease(
            name=listing.name,
            version=listing.version,
            root=site,
            paths=layout.paths,
            opaque=layout.opaque,
            compiled=layout.compiled,
            provides=layout.provides | layout.describes,
            imports=frozenset(imports),
            docs_url=listing.metadata.docs_url,
            stubs_for=stubs_for,
        )
        manifest = _Manifest(release)
        (site / _MANIFEST).write_bytes(msgspec.msgpack.encode(manifest, enc_hook=lambda _: None))

    def _extract(
        self, listing: Listing, paths: Iterable[str], take: Callable[[str, bytes], None]
    ) -> None:
        from sayso.packages.pypi.wheel import extract

        members = {path: listing.layout.members[path] for path in paths}
        self._with_archive(
            listing.name, listing.file, listing.key, lambda archive: extract(archive, members, take)
        )

    def _with_archive(self, name: str, file: File, key: str, read: "Callable[[Archive], T]") -> T:
        """Read an archive, fetching it afresh if the cached copy proves corrupt."""
        from sayso.packages.pypi.archive import Archive
        from sayso.packages.pypi.wheel import CORRUPTION_ERRORS

        retried = False
        while True:
            archive = Archive(name, file, key, self._http, self._cache)
            try:
                return read(archive)
            except CORRUPTION_ERRORS as error:
                if not archive.discard() or retried:
                    why = getattr(error, "strerror", None) or "it is damaged"
                    raise UnavailableError(f"{file.filename} cannot be unpacked: {why}") from error
                retried = True


class _View:
    def __init__(self, listing: Listing, store: Store) -> None:
        self.paths = listing.layout.paths
        self._listing = listing
        self._store = store

    def read(self, path: str) -> bytes:
        return self._store.read(self._listing, path)


def release_key(listing: Listing, stubs_for: str | None) -> str:
    return f"{listing.key} for {stubs_for}"


def _imported(source: bytes) -> set[str]:
    """Return the top-level names that a file imports.

    A pattern finds them, since parsing a large release would take longer than fetching it.
    """
    found = set()
    for after_from, after_import in re.findall(_IMPORT, b"\n" + source):
        for clause in (after_from or after_import).split(b","):
            if words := clause.replace(b".", b" ").split():
                found.add(words[0].decode())
    return found
