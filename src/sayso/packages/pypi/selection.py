"""Selects the release that fits a requirement, and its file to read, alike on every system."""

import re
from collections.abc import Iterable
from functools import lru_cache

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from sayso.packages.pypi.project import File, IndexProject

Python = tuple[int, int]

parsed = lru_cache(maxsize=20_000)(Version)


def matching(project: IndexProject, specifier: SpecifierSet) -> list[str]:
    """The versions that fit, best first: final releases, then pre-releases, newest first."""
    fitting = [v for v in project.releases if specifier.contains(parsed(v), prereleases=True)]
    if specifier.prereleases:
        return fitting[::-1]
    return sorted(fitting, key=lambda version: not parsed(version).is_prerelease)[::-1]


def installable(files: Iterable[File], python: Python) -> bool:
    """Whether this Python could install one of the files, on some platform."""
    return any(
        supports_python(file.requires_python, python) and _built_for(file, python) for file in files
    )


@lru_cache(maxsize=4096)
def supports_python(requires_python: str | None, python: Python) -> bool:
    try:
        specifier = SpecifierSet(requires_python or "")
    except InvalidSpecifier:
        return True  # pip ignores a malformed bound.
    return any(f"{python[0]}.{python[1]}.{patch}" in specifier for patch in (0, 99))


def nearest(specifier: SpecifierSet, among: list[str]) -> list[str]:
    """The real versions on either side of what was asked for, the more alike first."""
    try:
        wanted = max(Version(clause.version.removesuffix(".*")) for clause in specifier)
    except ValueError:
        return among[:1]
    ordered = sorted(among, key=parsed)
    ordered = [v for v in ordered if not parsed(v).is_prerelease] or ordered
    below = [version for version in ordered if parsed(version) <= wanted][-1:]
    above = [version for version in ordered if parsed(version) > wanted][:1]
    return sorted(
        below + above,
        key=lambda version: [parsed(version).release[:n] != wanted.release[:n] for n in (1, 2)],
    )


def best_file(files: Iterable[File], python: Python | None) -> File:
    """Return the file to read. Any wheel beats a source archive, whose layout is a guess."""

    def rank(file: File) -> tuple[object, ...]:
        if not file.is_wheel:
            return (False, file.yanked is None, file.filename)
        interpreters, abi, platform = _tags(file)
        return (
            True,
            file.yanked is None,
            python is not None and _built_for(file, python),
            "py3" in interpreters or "cp3" in interpreters,
            platform == "any",
            "manylinux" in platform and "x86_64" in platform,
            "linux" in platform,
            not abi.endswith("t"),
            [int(number) for number in re.findall(r"\d+", interpreters)],
            file.filename,
        )

    return max(files, key=rank)


def _tags(wheel: File) -> list[str]:
    return wheel.filename.removesuffix(".whl").split("-")[-3:]


def _built_for(file: File, python: Python) -> bool:
    if not file.is_wheel:
        return True
    interpreters, abi, _ = _tags(file)
    for kind, minor in re.findall(r"(py|cp|pp)3(\d*)", interpreters):
        onward = kind == "py" or "abi3" in abi
        if not minor or int(minor) == python[1] or (onward and int(minor) < python[1]):
            return True
    return False
