"""Evaluates environment markers for the target Python, the same way on every system."""

from functools import lru_cache

from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement

from ..stdlib import PythonVersion, show_version

_PLATFORMS = (
    ("linux", "Linux", "posix", "x86_64"),
    ("linux", "Linux", "posix", "aarch64"),
    ("darwin", "Darwin", "posix", "arm64"),
    ("darwin", "Darwin", "posix", "x86_64"),
    ("win32", "Windows", "nt", "AMD64"),
)


def applies(marker: str, python: PythonVersion, extra: str = "") -> bool:
    """Whether the marker holds on Linux, which is used when one platform has to be picked."""
    return _holds(marker, python, extra, _PLATFORMS[0])


def applies_somewhere(marker: str, python: PythonVersion) -> bool:
    return any(_holds(marker, python, "", platform) for platform in _PLATFORMS)


@lru_cache(maxsize=1024)
def dependencies(
    requires: tuple[str, ...], python: PythonVersion, extras: frozenset[str]
) -> list[Requirement]:
    """Return the requirements in a release's metadata that apply."""
    found = []
    for line in requires:
        if not extras and "extra ==" in line:
            continue  # Large projects list hundreds, and parsing them is slow.
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            continue
        marker = str(requirement.marker or "")
        if not requirement.url and any(applies(marker, python, extra) for extra in ("", *extras)):
            found.append(requirement)
    return found


@lru_cache(maxsize=4096)
def _holds(marker: str, python: PythonVersion, extra: str, platform: tuple[str, ...]) -> bool:
    if not marker:
        return True
    version = show_version(python)
    keys = ("sys_platform", "platform_system", "os_name", "platform_machine")
    environment = dict(zip(keys, platform, strict=True)) | {
        "python_version": version,
        "python_full_version": f"{version}.99",
        "implementation_version": f"{version}.99",
        "implementation_name": "cpython",
        "platform_python_implementation": "CPython",
        "platform_release": "0",
        "platform_version": "0",
        "extra": extra,
    }
    try:
        return Marker(marker).evaluate(environment)
    except (ValueError, KeyError):
        return True
