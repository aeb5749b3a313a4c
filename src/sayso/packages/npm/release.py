"""One version of a package, unpacked in the cache."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.core.paths import verbatim
from sayso.packages.npm import names
from sayso.packages.npm.registry import Tarball
from sayso.packages.npm.tarball import unpack

SCRIPTS = (".js", ".mjs", ".cjs", ".jsx")
DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")

_KEPT = (*SCRIPTS, ".ts", ".mts", ".cts", ".tsx", ".json")
_SECTION = "npm-releases"
_SPECIFIER = re.compile(rb"""(?:from|import|require|types=)[ (]{0,2}["']([^."'\s][^"'\s]*+)["']""")


class _Contents(Struct):
    paths: list[str]
    typed_by: list[str]


class NpmRelease:
    """A release, unpacked in `home/node_modules/name` so that its dependencies can go beside it."""

    def __init__(self, name: str, version: str, home: Path, contents: _Contents) -> None:
        self.name = name
        self.version = version
        self.home = home
        self.folder = home / "node_modules" / name
        self.paths = frozenset(contents.paths)
        """All that it ships, though only code and JSON are kept."""
        self.typed_by = frozenset(contents.typed_by)
        """The packages that its declarations import."""

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def key(self) -> str:
        return self.home.name

    def read(self, path: str) -> bytes:
        """Return a file's bytes; empty if it is absent or of a kind that is not kept."""
        if path not in self.paths or not path.endswith(_KEPT):
            return b""
        try:
            return verbatim(self.folder / path).read_bytes()
        except OSError:
            advice = "run `sayso cache prune --days 0`"
            raise UnavailableError(f"the cached copy of {self} is damaged; {advice}") from None

    def read_json(self, path: str) -> dict[str, Any]:
        try:
            value = json.loads(self.read(path).decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return self.read_json("package.json")

    @cached_property
    def has_declarations(self) -> bool:
        return any(path.endswith(DECLARATIONS) for path in self.paths)

    @cached_property
    def declares_types(self) -> bool:
        """Whether its entry has declarations, and not merely some stray file."""
        main = str(self.manifest.get("main") or "index").removeprefix("./").removesuffix(".js")
        named = re.search(r'"typ(?:es|ings)":', json.dumps(self.manifest))
        return self.has_declarations and bool(named or {f"{main}.d.ts", "index.d.ts"} & self.paths)

    def table(self, field: str) -> dict[str, str]:
        """Return a table of package.json, such as `dependencies`."""
        value = self.manifest.get(field)
        items = value.items() if isinstance(value, dict) else ()
        return {name: wanted for name, wanted in items if isinstance(wanted, str)}

    @cached_property
    def requires(self) -> dict[str, str]:
        """Every kind of dependency that is there at run time."""
        fields = ("peerDependencies", "optionalDependencies", "dependencies")
        return {name: wanted for field in fields for name, wanted in self.table(field).items()}


def fetch_release(
    name: str, version: str, tarball: Tarball, http: Http, cache: Cache
) -> NpmRelease:
    def fill(home: Path) -> None:
        folder = home / "node_modules" / name
        folder.mkdir(parents=True)
        paths = unpack(http, f"{name} {version}", tarball, folder, _KEPT)
        imported = {
            specifier.decode(errors="replace")
            for path in paths
            if path.endswith(DECLARATIONS)
            for specifier in _SPECIFIER.findall((folder / path).read_bytes())
        }
        typed_by = sorted({names.split_specifier(each)[0] for each in imported})
        (home / "contents").write_bytes(msgspec.msgpack.encode(_Contents(paths, typed_by)))

    key = f"{name}@{version} {tarball.integrity}"
    for _ in range(2):
        home = cache.folder(_SECTION, key, fill)
        try:
            contents = msgspec.msgpack.decode((home / "contents").read_bytes(), type=_Contents)
            return NpmRelease(name, version, home, contents)
        except (OSError, msgspec.MsgspecError):
            cache.discard(_SECTION, key)
    raise UnavailableError(f"the cache at {cache.root} does not keep what is written to it")
