"""The standard library of any Python version, as typeshed describes it."""

import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

PythonVersion = tuple[int, int]

OLDEST_DESCRIBED: PythonVersion = (3, 10)
"""typeshed forgets what was removed before the oldest Python that it supports."""
NEWEST_DESCRIBED: PythonVersion = (3, 15)

Lifetime = tuple[PythonVersion, PythonVersion | None]
"""The first version that has something, and the last."""

# Real modules that typeshed has dropped or never covered, with the last version to have each.
_UNDESCRIBED: dict[str, PythonVersion | None] = {
    **dict.fromkeys(("__main__", "idlelib", "test", "turtledemo"), None),
    **dict.fromkeys(("formatter", "parser", "symbol"), (3, 9)),
    **dict.fromkeys(("dummy_threading", "_dummy_thread"), (3, 8)),
    "macpath": (3, 7),
}


@cache
def typeshed_folder() -> Path:
    # Found without importing the package, which is slow to load and only holds the files for us.
    spec = find_spec("typeshed_client")
    assert spec and spec.origin
    return Path(spec.origin).parent / "typeshed"


def lifetime(module: str) -> Lifetime | None:
    """Return the versions of Python 3 that have the module; None if none does."""
    lifetimes = _lifetimes()
    while module:
        if module in lifetimes:
            return lifetimes[module]
        module = module.rpartition(".")[0]
    return None


def in_stdlib(module: str, python: PythonVersion) -> bool:
    span = lifetime(module)
    return span is not None and span[0] <= python <= (span[1] or python)


@cache
def _lifetimes() -> dict[str, Lifetime]:
    lifetimes: dict[str, Lifetime] = dict.fromkeys(sys.stdlib_module_names, ((3, 0), None))
    lifetimes |= {name: ((3, 0), last) for name, last in _UNDESCRIBED.items()}
    for line in (typeshed_folder() / "VERSIONS").read_text("utf-8").splitlines():
        name, _, span = line.partition("#")[0].partition(":")
        if span:
            first, _, last = span.strip().partition("-")
            lifetimes[name] = (parse_version(first), parse_version(last) if last else None)
    return lifetimes


def parse_version(text: str) -> PythonVersion:
    major, minor = text.split(".")[:2]
    return int(major), int(minor)


def show_version(python: PythonVersion) -> str:
    return f"{python[0]}.{python[1]}"
