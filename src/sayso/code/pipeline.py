"""The code subject: inspectors read and look up, and then the rules judge."""

import threading
from collections.abc import Sequence
from functools import partial

import msgspec

from sayso.code.analyses.truncation import GenerationInspector
from sayso.code.assessment import Assessor
from sayso.code.coverage.reconcile import reconciled
from sayso.code.coverage.unread import unread_parts
from sayso.code.dependencies.language import EcosystemInspector
from sayso.code.language import Inspector, LanguageResult
from sayso.code.languages.javascript.language import JavaScriptInspector
from sayso.code.languages.python.language import PythonInspector
from sayso.code.project.unreadable import with_stand_ins
from sayso.code.tools.parse_timeout import parsing_within
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.core.http import Http
from sayso.core.outcome import Outcome
from sayso.core.report import CodeSection, Finding
from sayso.core.settings import Settings


class CodeCheck:
    def __init__(self, settings: Settings, cache: Cache, http: Http) -> None:
        self._assessor = Assessor(settings, cache, self._check_strictly)
        self._runs_code, self._closings = settings.run, 0
        self._timeout = settings.analysis_timeout
        self._strict: list[CodeCheck] = []
        self._starting = threading.Lock()
        strict = msgspec.structs.replace(settings, strict=True, run=False)
        self._make_strict = partial(CodeCheck, strict, cache, http)
        self.python = PythonInspector(settings, cache, http)
        self.javascript = JavaScriptInspector(settings, cache, http)
        self._inspectors: list[Inspector] = [
            self.python,
            self.javascript,
            EcosystemInspector(settings, cache, http),
            GenerationInspector(),
        ]
        if settings.tools:
            from sayso.code.user_tools.analysis import ToolInspector

            self._inspectors.append(ToolInspector(settings))

    def check_many(self, cases: Sequence[Case]) -> list[Outcome | InputError]:
        closings, cases = self._closings, list(map(with_stand_ins, cases))
        with parsing_within(self._timeout):
            # Runs take seconds each, so an interrupted batch must not go on to start the rest.
            return [
                self._conclude(case, results)
                if self._closings == closings
                else InputError("the checker was closed during the check")
                for case, results in zip(cases, self.inspect(cases), strict=True)
            ]

    def inspect(self, cases: Sequence[Case]) -> list[Sequence[LanguageResult | InputError]]:
        """For each case, what each inspector made of it."""
        return list(zip(*(inspector.inspect(cases) for inspector in self._inspectors), strict=True))

    def close(self) -> None:
        self._closings += self._runs_code
        self._assessor.close()
        for inspector in self._inspectors:
            inspector.close()
        for check in self._strict:
            check.close()

    def _conclude(
        self, case: Case, results: Sequence[LanguageResult | InputError]
    ) -> Outcome | InputError:
        try:
            inspections = _usable(results)
            return self._assessor.assess(case, inspections, _judge(case, inspections))
        except InputError as error:
            return error

    def _check_strictly(self, case: Case) -> Outcome:
        """Strictness is fixed when a type checker starts, so this takes inspectors of its own."""
        with self._starting:
            self._strict = self._strict or [self._make_strict()]
        return _judge(case, _usable(self._strict[0].inspect([case])[0]))


def _usable(results: Sequence[LanguageResult | InputError]) -> list[LanguageResult]:
    for result in results:
        if isinstance(result, InputError):
            raise result
    return [result for result in results if isinstance(result, LanguageResult)]


def _judge(case: Case, inspections: Sequence[LanguageResult]) -> Outcome:
    from sayso.code.rules import RULES  # Late, so that they load while a type checker works.

    facts = [fact for each in inspections for fact in each.facts]
    found = [finding for rule in RULES for finding in rule(facts)] if facts else []
    distinct = {(each.rule, each.message, each.location): each for each in found}
    quoted = {line for each in inspections for line in each.quoted}
    section = CodeSection(
        lines=sum(each.lines for each in inspections),
        python_versions=tuple(version for each in inspections for version in each.python_versions),
        packages=tuple(dict.fromkeys(package for each in inspections for package in each.packages)),
    )
    claims = [claim for each in inspections for claim in each.claims]
    unchecked = list(dict.fromkeys(item for each in inspections for item in each.unchecked))
    return Outcome(
        findings=[_softened(finding, quoted) for finding in distinct.values()],
        claims=reconciled(claims, found, unchecked),
        unchecked=[*unchecked, *unread_parts(case, inspections)],
        lines=section.lines,
        sections={"code": section} if facts or section.lines or section.python_versions else {},
    )


def _softened(finding: Finding, quoted: set[tuple[str | None, int]]) -> Finding:
    """An answer that shows the wrong way before the right one has made no mistake."""
    is_quoted = (finding.location.file, finding.location.line) in quoted
    # A reader may still install a package that is only shown; an injection harms nobody there.
    stays = finding.severity == "critical" and finding.type != "security_vulnerability"
    if not is_quoted or stays or finding.severity == "info":
        return finding
    note = "the answer shows this as the wrong or old way"
    return msgspec.structs.replace(
        finding, severity="low", evidence=(*finding.evidence, note), edits=()
    )
