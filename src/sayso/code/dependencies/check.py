"""Reads a case's crates, gems, artifacts and modules, and looks up those that are public."""

import re
import threading
import time
from collections.abc import Callable

from msgspec.structs import replace

from sayso.code.dependencies.collect import collect
from sayso.code.dependencies.kinds import Ecosystem, is_manifest
from sayso.code.dependencies.model import Dependency, Material, Reading
from sayso.code.dependencies.placeholders import is_placeholder
from sayso.code.dependencies.registries import Registries, Verdict
from sayso.code.facts.packages import (
    AbsentVersion,
    LocatedPackageFact,
    UnresolvedImport,
    Yanked,
    package_result,
)
from sayso.code.language import LanguageResult
from sayso.code.languages.go.dependencies import read_go
from sayso.code.languages.jvm.coordinates import read_jvm
from sayso.code.languages.ruby.gems import read_gems
from sayso.code.languages.rust.cargo import read_cargo
from sayso.code.unknowns import PRIVATE_PACKAGE, SKIPPED_FILE
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.claims import Claim
from sayso.core.http import Http
from sayso.core.report import Unchecked
from sayso.core.settings import Settings
from sayso.core.text import split_lines
from sayso.core.unknowns import OUTAGE
from sayso.packages.parallel import map_all

_READERS: dict[Ecosystem, Callable[[Material], Reading]] = {
    "crates": read_cargo,
    "rubygems": read_gems,
    "maven": read_jvm,
    "go": read_go,
}
_NOT_THE_PROJECTS = re.compile(r"(?:^|/)(?:vendor|testdata|(?:test[-_])?fixtures|__fixtures__)/")
_STAND_IN = re.compile(
    r"(?i)(?:(?:your|my|some|other)[-_]?)?(?:crate|gem)(?:[-_]?name)?\d?|my[-_].*|my(?:app|lib)"
)
_STAND_IN_VERSION = re.compile(r"(?i)^\D*$|\.[xyzn]\b|version|\.\.\.")
_WORKERS = 4  # RubyGems allows ten requests a second.


class Survey:
    def __init__(self, settings: Settings, cache: Cache, http: Http) -> None:
        self._parts = settings, cache, http
        self._registries: dict[Ecosystem, Registries] = {}
        self._lock = threading.Lock()

    def inspect(self, case: Case) -> LanguageResult:
        material = collect(case)
        inspection = LanguageResult(quoted=material.quoted)
        started = time.time()
        taken = set()
        for ecosystem, read in _READERS.items():
            reading = read(material)
            checked = {None, *case.files}
            inspection.facts += [bad for bad in reading.bad_syntax if bad.location.file in checked]
            inspection.unchecked += [note for at, note in reading.unchecked if at.file in checked]
            claimed = [each for each in reading.dependencies if each.origin.file in checked]
            taken |= {(each.origin.file or "", each.location.line) for each in claimed}
            if public := _public(claimed, reading, inspection):
                self._look_up(ecosystem, public, started, inspection)
        manifests = (text for path, text in case.files.items() if is_manifest(path))
        inspection.lines = sum(len(split_lines(text.rstrip())) for text in manifests)
        inspection.lines += sum(not is_manifest(file) for file, _ in taken)
        return inspection

    def _look_up(
        self,
        ecosystem: Ecosystem,
        public: list[Dependency],
        since: float,
        inspection: LanguageResult,
    ) -> None:
        with self._lock:
            if ecosystem not in self._registries:
                self._registries[ecosystem] = Registries(ecosystem, *self._parts)
        registries = self._registries[ecosystem]
        failures: list[Unchecked] = []

        def ask(wanted: Dependency) -> Verdict:
            # A registry that is down would otherwise cost a time-out for every name.
            if len(failures) >= 2 * _WORKERS:
                return OUTAGE.entry(f"package {wanted.name}", reason=failures[-1].reason)
            verdict = registries.verdict(wanted, since)
            if isinstance(verdict, Unchecked) and verdict.failed:
                failures.append(verdict)
            else:
                failures.clear()
            return verdict

        for wanted, verdict in map_all(ask, public, _WORKERS).items():
            if isinstance(verdict, Unchecked):
                inspection.unchecked.append(replace(verdict, locations=(wanted.location,)))
                continue
            at_version = isinstance(verdict, AbsentVersion | Yanked) and wanted.version_at
            place, result = at_version or wanted.location, package_result(verdict, "its registry")
            inspection.claims.append(Claim("package", wanted.name, place, result))
            inspection.facts += [LocatedPackageFact(verdict, place)] if verdict else []


def _public(
    claimed: list[Dependency], reading: Reading, inspection: LanguageResult
) -> list[Dependency]:
    """Those that a registry may be asked about. The rest are judged or noted here."""
    # A name that is private in one place is private wherever else it stands.
    private = {
        each.name: each.elsewhere
        for each in reading.dependencies
        if each.elsewhere and each.role != "import"
    }
    public = []
    for each in claimed:
        name, origin = each.name, each.origin
        is_stand_in = is_placeholder(name) or _STAND_IN.fullmatch(name)
        if name in reading.own or (origin.is_answer and is_stand_in):
            continue
        closed = (why for scope, why in reading.closed.items() if origin.scope.startswith(scope))
        if folder := _NOT_THE_PROJECTS.search(origin.scope):
            what = f"packages named under {origin.scope[: folder.end()]}"
            entry = SKIPPED_FILE.entry(what, each.location, reason="it holds copies or test data")
            inspection.unchecked.append(entry)
        elif reason := each.elsewhere or private.get(name) or next(closed, None):
            entry = PRIVATE_PACKAGE.entry(f"package {name}", each.location, reason=reason)
            inspection.unchecked.append(entry)
        elif each.must_be_declared:
            fact = UnresolvedImport((*each.others, name)[0])
            inspection.facts.append(LocatedPackageFact(fact, each.location))
        elif origin.is_answer and _STAND_IN_VERSION.search(each.requirement):
            public.append(replace(each, requirement=""))
        else:
            public.append(each)
    return public
