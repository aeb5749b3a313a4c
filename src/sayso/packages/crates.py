"""A Cargo registry, through its sparse index."""

import re
from functools import lru_cache
from itertools import product

import msgspec

from sayso.packages import semver
from sayso.packages.interface import Package, Release
from sayso.packages.remote import RemoteRegistry, with_latest

_NAME = re.compile(r"[a-z0-9_][a-z0-9_-]{0,63}")
_CLAUSE = re.compile(
    r"(\^|~|=|[<>]=?|)\s*(\d{1,20})(?:\.(\d{1,20}|[*xX]))?(?:\.(\d{1,20}|[*xX]))?"
    r"(-[\w.-]+)?(?:\+[\w.-]+)?"
)

_Clause = tuple[str, tuple[int, ...], semver.Key]
"""An operator, the numbers that were written, and the lowest version that they describe."""


class _Row(msgspec.Struct):
    name: str
    vers: str
    yanked: bool = False


class Crates(RemoteRegistry):
    canaries = ("serde", "libc")
    absent = (404, 410, 451)

    def satisfies(self, version: str, requirement: str) -> bool | None:
        clauses, key = _clauses(requirement), semver.parse(version)
        if clauses is None or key is None:
            return None
        # A pre-release is taken only when a clause names one with the same numbers.
        is_allowed = key[3] or any(low[:4] == key[:4] for _, _, low in clauses)
        return bool(is_allowed) and all(_matches(key, *clause) for clause in clauses)

    def _fetch(self, name: str) -> Package | None:
        if not _NAME.fullmatch(name.lower()):
            return None
        for spelling in _spellings(name.lower()):
            if page := self._response(_path(spelling)):
                lines = filter(bytes.strip, page.body.splitlines())
                rows = [msgspec.json.decode(line, type=_Row) for line in lines]
                rows.sort(key=lambda row: semver.order(row.vers))
                if not rows:
                    raise ValueError("a crate has at least one version")
                releases = [Release(row.vers, "" if row.yanked else None) for row in rows]
                doubt = self._doubt_about(page)
                return with_latest(rows[-1].name, releases, semver.is_final, doubt)
        return None


def _spellings(name: str) -> list[str]:
    """Return each mix of `-` and `_`, which are equal in a name but not in the index's paths."""
    template = re.sub("[-_]", "{}", name)
    gaps = template.count("{}")
    mixes = product("-_", repeat=gaps) if gaps <= 3 else ("-" * gaps, "_" * gaps)
    return list(dict.fromkeys([name, *(template.format(*mix) for mix in mixes)]))


def _path(name: str) -> str:
    folders = {1: "1", 2: "2", 3: f"3/{name[0]}"}
    return f"{folders.get(len(name), f'{name[:2]}/{name[2:4]}')}/{name}"


@lru_cache(maxsize=256)
def _clauses(requirement: str) -> list[_Clause] | None:
    if requirement.strip() in ("*", "x", "X"):
        return []
    clauses = []
    for text in requirement.split(","):
        if not (found := _CLAUSE.fullmatch(text.strip())):
            return None
        written = [part for part in found.groups()[1:4] if part]
        numbers = tuple(int(part) for part in written if part.isdecimal())
        operator = found[1] or ("^" if len(numbers) == len(written) else "=")
        low = semver.order("{}.{}.{}".format(*numbers, 0, 0) + (found[5] or ""))
        clauses.append((operator, numbers, low))
    return clauses


def _matches(key: semver.Key, operator: str, numbers: tuple[int, ...], low: semver.Key) -> bool:
    if operator in ("^", "~"):
        first_nonzero = next((at for at, number in enumerate(numbers) if number), 2)
        fixed = numbers[: 2 if operator == "~" else first_nonzero + 1]
        return key[: len(fixed)] == fixed and key >= low
    own, wanted = (key, low) if len(numbers) == 3 else (key[: len(numbers)], numbers)
    return ("<" if own < wanted else ">" if own > wanted else "=") in operator
