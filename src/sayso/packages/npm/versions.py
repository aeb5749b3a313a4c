"""npm's version ranges and tags."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sayso.packages.interface import Package

_VERSION = re.compile(r"[=v]*(\d{1,16})\.(\d{1,16})\.(\d{1,16})(?:-([\w.-]+))?(?:\+[\w.-]+)?")
_TAG = re.compile(r"(?![vV]?\d|[xX]$)[A-Za-z][\w.-]*")
_LONGEST_RANGE = 256


def exact(requirement: str) -> str | None:
    """The one version that a requirement names, if it does."""
    text = requirement.strip()
    return text.lstrip("=v").partition("+")[0] if _VERSION.fullmatch(text) else None


def series(version: str) -> str:
    """What stays the same between compatible releases: `4` of 4.1.0, and `0.27` of 0.27.2."""
    parts = version.split(".")
    return ".".join(parts[:2]) if parts[0] == "0" else parts[0]


def satisfies(version: str, requirement: str) -> bool | None:
    """Whether a version is in a range. False for a tag, and None for any other requirement."""
    if wanted := exact(requirement):
        return version.partition("+")[0] == wanted
    if _TAG.fullmatch(requirement):
        return False
    if (accepted := _range(requirement)) is None:
        return None
    if ("-" in version and "-" not in requirement) or not _VERSION.fullmatch(version):
        return False
    try:
        return bool(accepted.test(version))
    except ValueError:
        return False


def choose(package: Package, requirement: str) -> str | None:
    """Return the version that an install would get.

    npm skips a deprecated `latest` for an older release, however old. Code would then be checked
    against an API that nobody meant, so `latest` is kept.
    """
    latest = package.tags.get("latest")
    known = {each.version for each in package.releases}
    if requirement in package.tags:
        return package.tags[requirement] if package.tags[requirement] in known else None
    if latest in known and (requirement in ("", "*") or satisfies(latest or "", requirement)):
        return latest
    best_last = sorted(package.releases, key=lambda each: each.deprecated is None)
    wanted = requirement or "*"
    fitting = (each.version for each in reversed(best_last) if satisfies(each.version, wanted))
    return next(fitting, None)


def last_of_each_series(versions: Iterable[str]) -> list[str]:
    """Of versions in order, the last stable one of each series."""
    return list({series(each): each for each in versions if "-" not in each}.values())


@lru_cache(maxsize=1024)
def _range(requirement: str) -> Any:
    import nodesemver

    if len(requirement) > _LONGEST_RANGE:
        return None
    try:
        return nodesemver.make_range(requirement.strip(), loose=True)
    except (ValueError, TypeError):
        return None
