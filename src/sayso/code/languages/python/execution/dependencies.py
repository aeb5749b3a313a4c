"""Chooses what to install for a unit, and has it installed."""

from collections import Counter
from collections.abc import Iterable, Sequence

from packaging.requirements import InvalidRequirement
from packaging.requirements import Requirement as Parsed

from sayso.code.execution.task import PackageChecks
from sayso.core.cache import Cache
from sayso.packages.pypi.addresses import configured_addresses
from sayso.packages.pypi.names import canonical
from sayso.sandbox.environments.installing import NotInstallableError, RunEnvironment
from sayso.sandbox.environments.interpreters import find_python
from sayso.sandbox.environments.python import Indexes, InstallSpec, PythonEnvironments
from ..manifests.requirement import Requirement
from ..project.unit import Unit
from ..stdlib import show_version


class Dependencies:
    def __init__(self, cache: Cache, offline: bool) -> None:
        addresses = configured_addresses()
        indexes = Indexes(addresses.main, addresses.extra, addresses.certificates)
        self._environments = PythonEnvironments(cache, indexes, offline or addresses.no_index)
        self._refused: dict[object, NotInstallableError] = {}

    def environment(
        self, unit: Unit, checks: PackageChecks, imports_any: bool, tools: Sequence[str] = ()
    ) -> RunEnvironment:
        """Install what is declared, at the checked releases; failing that, what is imported."""
        python = find_python(show_version(unit.python), or_nearest=not unit.python_stated)
        pins = checked_versions(checks) if imports_any else {}
        declared = _declared(unit, pins) if imports_any or tools else []
        imported = [each for each in declared if canonical(each.name) in pins]
        withheld = sorted(set(map(canonical, checks.withheld)))
        # An open version is best settled by uv, for the Python that is really here.
        attempts = [(declared, pins), (imported, pins), (imported, dict.fromkeys(pins, ""))]
        for requirements, versions in attempts:
            names = {canonical(each.name) for each in requirements}
            lines = [_line(each, versions.get(canonical(each.name))) for each in requirements]
            lines += [f"{x}=={at}" if at else x for x, at in versions.items() if x not in names]
            wanted = InstallSpec(
                _usable([*lines, *tools], withheld),
                _usable(_constraints(unit), withheld) if versions is pins else (),
                tuple(withheld),
            )
            try:
                if (python, wanted) not in self._refused:
                    return self._environments.get(python, wanted)
            except NotInstallableError as error:
                self._refused[python, wanted] = error
        raise NotInstallableError(str(self._refused[python, wanted]))


def checked_versions(checks: PackageChecks) -> dict[str, str]:
    """Return the release of each imported package; empty where a case's units disagree."""
    packages = {(each.name, each.version) for each in checks.packages if each.registry == "pypi"}
    count = Counter(name for name, _ in packages)
    return {canonical(name): at if count[name] == 1 else "" for name, at in packages}


def _declared(unit: Unit, pins: dict[str, str]) -> list[Requirement]:
    """Return what to install. A possibly private name counts only if the index had it."""
    own = set(map(canonical, unit.local_names))
    return [
        each
        for each in unit.requirements
        if each.role == "install"
        and canonical(each.name) not in own
        and (each.provenance == "index" or canonical(each.name) in pins)
    ]


def _constraints(unit: Unit) -> list[str]:
    """Return the constraints, without a package that a lock lists for several platforms."""
    bounds = [each for each in unit.requirements if each.role in ("constraint", "lock")]
    count = Counter(canonical(each.name) for each in bounds)
    return [
        f"{each.name}{each.specifier}"
        for each in bounds
        if each.specifier and each.provenance == "index" and count[canonical(each.name)] == 1
    ]


def _line(requirement: Requirement, version: str | None) -> str:
    extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
    specifier = f"=={version}" if version else requirement.specifier
    marker = f"; {requirement.marker}" if requirement.marker else ""
    return f"{canonical(requirement.name)}{extras}{specifier}{marker}"


def _usable(lines: Iterable[str], withheld: Sequence[str]) -> tuple[str, ...]:
    """Keep the plain requirements, so that checked text cannot give uv an option or an address."""
    usable = set()
    for line in lines:
        try:
            parsed = Parsed(line)
        except InvalidRequirement:
            continue
        parsed.name = canonical(parsed.name)
        if not parsed.url and parsed.name not in withheld and str(parsed).isprintable():
            usable.add(str(parsed))
    return tuple(sorted(usable))
