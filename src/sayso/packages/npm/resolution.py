"""Which file a specifier leads to, by Node's rules and those of bundlers."""

from collections.abc import Iterator
from posixpath import join, normpath
from typing import Any

from sayso.packages.npm.release import NpmRelease

Conditions = tuple[str, ...] | None
"""The conditions of an `exports` map that hold. None takes the first file under any of them."""

NODE_IMPORT = ("node", "node-addons", "module-sync", "import")
NODE_REQUIRE = ("node", "node-addons", "module-sync", "require")
BUNDLER = ("browser", "module", "import", "development")

_ENDINGS = (".js", ".json", ".node", ".mjs", ".cjs", ".jsx")
_ALL_ENDINGS = (*_ENDINGS, ".d.ts", ".ts", ".tsx", ".css", ".scss", ".vue", ".svelte")
_DEEPEST = 20


def resolve(release: NpmRelease, subpath: str, conditions: Conditions) -> str | None:
    """The file of a release that `.` or `./deep` stands for."""
    exports = release.manifest.get("exports")
    if exports is None:
        return resolve_file(release, subpath, conditions)
    found = (normpath(target) for target in mapped(as_map(exports), subpath, conditions))
    return next((path for path in found if path in release.paths), None)


def resolve_file(release: NpmRelease, path: str, conditions: Conditions) -> str | None:
    """As `require` does with a relative path: it tries endings, and looks into a folder."""
    path = normpath(path)
    endings = _ALL_ENDINGS if conditions is None else _ENDINGS
    if path != "." and (found := _with_ending(release, path, endings)):
        return found
    manifest = release.manifest if path == "." else release.read_json(f"{path}/package.json")
    fields = ["main"] if conditions and "module" not in conditions else ["module", "main"]
    fields += ["browser", "types", "typings", "style"] if conditions is None else []
    mains = [value for field in fields if isinstance(value := manifest.get(field), str)]
    entries = (*(each for main in mains for each in (main, f"{main}/index")), "index")
    files = (_with_ending(release, normpath(join(path, entry)), endings) for entry in entries)
    return next(filter(None, files), None)


def as_map(exports: object) -> dict[str, Any]:
    """An `exports` field in its long form, with subpaths for keys."""
    is_long = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    return exports if isinstance(exports, dict) and is_long else {".": exports}


def mapped(table: dict[str, Any], key: str, conditions: Conditions) -> Iterator[str]:
    """The targets that an `exports` or `imports` map gives for a key, best first."""
    if key in table and "*" not in key:
        yield from _targets(table[key], conditions, 0)
        return
    patterns = [each.partition("*") for each in table if each.endswith("/") or "*" in each]
    for before, star, after in sorted(patterns, key=lambda p: (-len(p[0]), -len(p[2]))):
        if key.startswith(before) and key.endswith(after) and len(key) > len(before + after):
            middle = key[len(before) : len(key) - len(after)]
            for target in _targets(table[before + star + after], conditions, 0):
                yield target.replace("*", middle) if star else target + middle
            return


def _targets(value: object, conditions: Conditions, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list) and depth < _DEEPEST:
        for each in value:
            yield from _targets(each, conditions, depth + 1)
    elif isinstance(value, dict) and depth < _DEEPEST:
        for condition, each in value.items():
            if conditions is None or condition == "default" or condition in conditions:
                yield from _targets(each, conditions, depth + 1)


def _with_ending(release: NpmRelease, path: str, endings: tuple[str, ...]) -> str | None:
    return next((path + end for end in ("", *endings) if path + end in release.paths), None)
