"""What is known about names without asking an index. The tables are in `data/`."""

import re
from functools import cache
from pathlib import Path

_SEPARATORS = re.compile(r"[-_.]+")
# The ways in which a distribution's name commonly differs from what it installs.
_VARIANTS = (
    *("python-{}", "py{}", "py-{}", "{}-python", "{}-py", "{}py", "python3-{}", "{}2", "{}3"),
    *("django-{}", "{}-sdk", "{}-client", "{}-core", "{}-api", "{}-binary", "{}-python-sdk"),
)
_SQUAT_TARGETS = 2000


def canonical(name: str) -> str:
    return _SEPARATORS.sub("-", name).lower()


def is_well_known(name: str) -> bool:
    """Whether it is among the most-downloaded projects, or one that our tables name."""
    name = canonical(name)
    return name in _most_downloaded() or name in _modules_by_distribution()


def listed_distributions(module: str) -> tuple[str, ...]:
    """The distributions that the table gives for exactly this module, the usual one first."""
    return _import_names().get(module, ())


def modules_of(distribution: str) -> list[str]:
    return _modules_by_distribution().get(distribution, [])


def is_namespace(module: str) -> bool:
    """Whether unrelated distributions are known to install side by side under this name."""
    return module in _shared() and module not in _import_names()


def is_shared(module: str) -> bool:
    """Whether the distribution that an import needs depends on what follows this name."""
    return module in _shared()


def candidates(module: str) -> list[tuple[str, str]]:
    """Distributions that may provide a dotted module, likeliest first, each with the part of
    the module that it would have to hold. Only a file list can confirm one."""
    parts = module.split(".")
    prefixes = [".".join(parts[:length]) for length in range(min(len(parts), 5), 0, -1)]
    found: list[tuple[str, str]] = []
    for prefix in prefixes:
        found += [(name, prefix) for name in listed_distributions(prefix)]
        if not found and "." in prefix:
            found += [(name, prefix) for name in _namespace_names(prefix) if is_well_known(name)]
    top = parts[0]
    if found:
        return found
    if not is_namespace(top):
        same = canonical(top)
        variants = filter(is_well_known, (variant.format(same) for variant in _VARIANTS))
        ordered = [same, *variants] if is_well_known(same) else [*variants, same]
        found = [(name, top) for name in ordered]
    dotted = [prefix for prefix in prefixes[-3:-1] if not is_namespace(prefix)]
    return found + [(name, prefix) for prefix in dotted[::-1] for name in _namespace_names(prefix)]


def stub_package(distribution: str) -> tuple[str, str] | None:
    """The stub package for a distribution, and the first of its versions worth using."""
    row = _stub_packages().get(distribution)
    return (row[0], row[1] if len(row) > 1 else "0") if row else None


def near_miss(name: str) -> str | None:
    """Return a very popular name that is a typo or two away from this one."""
    return _nearest(name, _SQUAT_TARGETS, 0 if len(name) < 5 else 1 if len(name) < 12 else 2)


def probably_meant(name: str) -> str | None:
    """The well-known project that an absent name suggests."""
    name = canonical(name)
    if meant := meant_by_import_name(name):
        return meant[0]
    core = re.sub(r"^(python3?-|py-?)|-(python|py|sdk|client|lib|api)$", "", name)
    related = (core, *(variant.format(stem) for stem in (name, core) for variant in _VARIANTS))
    edits = 0 if len(name) < 4 else 1 if len(name) < 8 else 2
    return _nearest(name, len(_most_downloaded()), edits) or next(
        (other for other in related if other != name and is_well_known(other)), None
    )


def meant_by_import_name(name: str) -> tuple[str, ...]:
    """`opencv-python` for `cv2`: the distributions to install, given an import name instead."""
    rows = _import_names().items()
    return next((own for module, own in rows if canonical(module) == name and name not in own), ())


def _nearest(name: str, among: int, edits: int) -> str | None:
    from rapidfuzz.distance import OSA

    letters = name.replace("-", "")
    distances = (
        (OSA.distance(letters, known.replace("-", ""), score_cutoff=edits), rank, known)
        for known, rank in _most_downloaded().items()
        if rank < among and known != name
    )
    distance, _, known = min(distances)
    return known if distance <= edits else None


def _namespace_names(module: str) -> list[str]:
    """The names that a namespace's distributions take by convention."""
    if not module.islower():
        return []  # A class taken from a module.
    module = re.sub(r"_v\d\w*$", "", module)  # Generated clients have a module per API version.
    for pattern, (template, *_) in _patterns().items():
        if module.startswith(pattern):
            return [template.replace("*", canonical(module.removeprefix(pattern)))]
    return [canonical(module)]


def _rows(table: str) -> list[list[str]]:
    lines = (Path(__file__).parent / "data" / table).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


@cache
def _most_downloaded() -> dict[str, int]:
    text = (Path(__file__).parent / "data" / "most-downloaded.txt").read_text("utf-8")
    projects = text.rpartition("#")[2].splitlines()[1:]
    return dict(zip(projects, range(len(projects)), strict=True))


@cache
def _import_rows() -> dict[str, tuple[str, ...]]:
    return {module: tuple(rest) for module, *rest in _rows("import-names.txt")}


@cache
def _import_names() -> dict[str, tuple[str, ...]]:
    return {module: rest for module, rest in _import_rows().items() if module[-1] != "*"}


@cache
def _patterns() -> dict[str, tuple[str, ...]]:
    return {module[:-1]: rest for module, rest in _import_rows().items() if module[-1] == "*"}


@cache
def _shared() -> frozenset[str]:
    dotted = [module.split(".") for module in _import_rows() if "." in module]
    return frozenset(".".join(parts[:end]) for parts in dotted for end in range(1, len(parts)))


@cache
def _modules_by_distribution() -> dict[str, list[str]]:
    modules: dict[str, list[str]] = {}
    for module, distributions in _import_names().items():
        for distribution in distributions:
            modules.setdefault(distribution, []).append(module)
    return modules


@cache
def _stub_packages() -> dict[str, list[str]]:
    return {distribution: rest for distribution, *rest in _rows("stub-packages.txt")}
