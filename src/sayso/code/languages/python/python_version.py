"""Which version of Python the code is meant for."""

import re

from sayso.code.unknowns import UNKNOWN_PYTHON
from sayso.core.report import Unchecked
from .manifests.specifiers import has_endless_number
from .stdlib import NEWEST_DESCRIBED, OLDEST_DESCRIBED, PythonVersion, show_version

OLDEST_TARGET: PythonVersion = (3, 7)

_VERSION = re.compile(
    r"(?:.*/)?(?:(?:cpython|python|pypy|cp|pp|py)[-@]?)?([23])\.?(\d{1,2})(?!\d)", re.IGNORECASE
)


def named_version(text: str) -> PythonVersion | None:
    """The version in a `.python-version`, such as `3.12.1`, `pypy3.10-7.3` or `>=3.11`."""
    for line in text.splitlines():
        request = line.partition("#")[0].strip()[:200]
        if bound := re.search(r"[<>~=]=?\s*\d.*", request):
            return lowest_allowed(bound[0])
        # pyenv-virtualenv writes `3.11.4/envs/name`.
        if found := _VERSION.match(request.partition("/envs/")[0]):
            return int(found[1]), int(found[2])
    return None


def lowest_allowed(specifier: str) -> PythonVersion | None:
    """The oldest version allowed whose standard library we know in full, else the nearest."""
    if not specifier or has_endless_number(specifier):
        return None
    if floor := re.fullmatch(r">= ?3\.(\d{1,2})(?:\.\d+)?", specifier):
        return max((3, int(floor[1])), OLDEST_DESCRIBED)
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        allowed = SpecifierSet(specifier)
    except InvalidSpecifier:
        return None
    patches = {"0", "99", *re.findall(r"\d\.\d+\.(\d+)", specifier)}
    versions = [
        version
        for version in [(2, 7), *((3, minor) for minor in range(30))]
        if any(allowed.contains(f"{show_version(version)}.{patch}") for patch in patches)
    ]
    described = [version for version in versions if version >= OLDEST_DESCRIBED]
    targets = [version for version in versions if version >= OLDEST_TARGET]
    return min(described or targets or versions[-1:], default=None)


def clamped(version: PythonVersion) -> tuple[PythonVersion, list[Unchecked]]:
    nearest = min(max(version, OLDEST_TARGET), NEWEST_DESCRIBED)
    if nearest == version:
        return version, []
    reason = f"sayso does not know that version, and checked for {show_version(nearest)}"
    return nearest, [UNKNOWN_PYTHON.entry(f"Python {show_version(version)}", reason=reason)]
