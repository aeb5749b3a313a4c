"""What is known about a package from its name alone."""

import re
from functools import cache
from pathlib import Path

# Old packages have capitals, so those are allowed.
_NAME = re.compile(r"(?:@[A-Za-z0-9][\w.~-]*/[\w~-][\w.~-]*|[A-Za-z0-9][\w.~-]*)", re.ASCII)
_LONGEST = 214
_VERY_POPULAR = 4000


def is_valid(name: str) -> bool:
    return len(name) <= _LONGEST and bool(_NAME.fullmatch(name))


def split_specifier(specifier: str) -> tuple[str, str]:
    """The package and the subpath: `@a/b` and `./c` of `@a/b/c`, `a` and `.` of `a`."""
    parts = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join([".", *parts[count:]])


def scope_of(name: str) -> str | None:
    return name.partition("/")[0] if name.startswith("@") else None


def types_package(name: str) -> str:
    return "@types/" + name.removeprefix("@").replace("/", "__")


def described_by(types: str) -> str:
    """The package that one under @types describes; any other name as it is."""
    if not types.startswith("@types/"):
        return types
    name = types.removeprefix("@types/")
    return "@" + name.replace("__", "/") if "__" in name else name


def has_types_package(name: str) -> bool:
    """Whether @types is known to describe it. A list, so that no name is sent out on a guess."""
    return types_package(name).removeprefix("@types/") in _listed("typed-elsewhere")


def is_well_known(name: str) -> bool:
    if name.startswith("@types/"):
        return has_types_package(described_by(name))
    return name in _listed("most-downloaded")


def near_miss(name: str, edits: int = 1) -> str | None:
    """Return a very popular name that is a typo or two away, or differs only by a scope."""
    from rapidfuzz.distance import OSA

    letters = _letters(name)
    if len(letters) < 5:
        return None
    distances = (
        (OSA.distance(letters, _letters(known), score_cutoff=edits), rank, known)
        for known, rank in _listed("most-downloaded").items()
        if rank < _VERY_POPULAR and known != name
    )
    distance, _, known = min(distances)
    return known if distance <= edits else None


def _letters(name: str) -> str:
    return name.lower().replace("@", "").replace("/", "").replace("-", "").replace("_", "")


@cache
def _listed(table: str) -> dict[str, int]:
    lines = (Path(__file__).parent / "data" / f"{table}.txt").read_text("utf-8").splitlines()
    return {name: rank for rank, name in enumerate(lines) if not name.startswith("#")}
