"""A gem server, through the compact index that Bundler uses. It omits yanked versions."""

import re
from functools import cmp_to_key, lru_cache
from itertools import zip_longest

from sayso.packages.interface import Package, Release
from sayso.packages.remote import RemoteRegistry, with_latest

_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}")
_CLAUSE = re.compile(r"(~>|!=|=|[<>]=?|)\s*(\d[0-9A-Za-z.-]{0,100})")

_Segment = tuple[bool, int, str]
"""Letters, which mark a pre-release, come before any number."""
_ZERO: _Segment = (True, 0, "")


class RubyGems(RemoteRegistry):
    canaries = ("rake", "rack")

    def satisfies(self, version: str, requirement: str) -> bool | None:
        clauses = [_CLAUSE.fullmatch(text.strip()) for text in requirement.split(",")]
        if not all(clauses):
            return None
        return all(_matches(version, clause[1] or "=", clause[2]) for clause in clauses if clause)

    def _fetch(self, name: str) -> Package | None:
        page = self._response(f"info/{name}") if _NAME.fullmatch(name) else None
        if page is None:
            return None
        *lines, rest = page.body.decode().replace("\r", "").split("\n")
        lines += [rest] if " " in rest else []  # Without its space, a version may be cut.
        # After the divider, each line starts with `version` or `version-platform`.
        rows = filter(str.strip, lines[lines.index("---") + 1 :])
        versions = sorted({re.split("[- ]", row)[0] for row in rows}, key=cmp_to_key(_compare))
        doubt = self._doubt_about(page, has_its_end=not rest)
        return with_latest(name, list(map(Release, versions)), _is_final, doubt)


def _is_final(version: str) -> bool:
    return version.replace(".", "").isdecimal()


@lru_cache(maxsize=1024)
def _segments(version: str) -> tuple[list[_Segment], list[_Segment]]:
    """The leading numbers, and all from the first letter on."""
    parts = re.findall(r"\d+|[A-Za-z]+", version.replace("-", ".pre."))
    segments = [(True, int(part), "") if part.isdecimal() else (False, 0, part) for part in parts]
    first_letter = next((at for at, each in enumerate(segments) if not each[0]), len(segments))
    return segments[:first_letter], segments[first_letter:]


def _canonical(version: str) -> list[_Segment]:
    numbers, rest = _segments(version)
    while numbers[-1:] == [_ZERO]:
        numbers = numbers[:-1]
    return numbers + rest


def _compare(first: str, second: str) -> int:
    pairs = zip_longest(_canonical(first), _canonical(second), fillvalue=_ZERO)
    return next((-1 if one < other else 1 for one, other in pairs if one != other), 0)


def _matches(version: str, operator: str, wanted: str) -> bool:
    sign = "=><"[_compare(version, wanted)]
    if operator == "~>":
        numbers = _segments(wanted)[0]
        fixed = numbers[:-1] or numbers
        padded = _segments(version)[0] + [_ZERO] * len(fixed)
        return sign != "<" and padded[: len(fixed)] == fixed
    return sign != "=" if operator == "!=" else sign in operator
