"""The Python in a case: read, then looked up."""

from collections.abc import Sequence

from sayso.code.documentation import Documentation, Subject
from sayso.code.language import LanguageResult
from sayso.code.languages.python.analyses.certain_failures.find import certain_failures
from sayso.code.languages.python.analyses.run_all import Review
from sayso.code.languages.python.analysis import Analysis
from sayso.code.languages.python.analyst import Analyst
from sayso.code.languages.python.project.unit import Reading
from sayso.code.languages.python.reader import read_python
from sayso.code.languages.python.stdlib import show_version
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.core.http import Http
from sayso.core.report import CheckedPackage
from sayso.core.settings import Settings


class PythonInspector:
    def __init__(self, settings: Settings, cache: Cache, http: Http) -> None:
        self._settings = settings
        self._analyst = Analyst(http, cache, settings)

    def inspect(self, cases: Sequence[Case]) -> list[LanguageResult | InputError]:
        readings = [self._read(case) for case in cases]
        analyses = [
            [Analysis(unit, case.prompt or "") for unit in getattr(reading, "units", ())]
            for case, reading in zip(cases, readings, strict=True)
        ]
        self._analyse([analysis for of_case in analyses for analysis in of_case])
        return [
            reading if isinstance(reading, InputError) else _inspection(reading, of_case)
            for reading, of_case in zip(readings, analyses, strict=True)
        ]

    def document(
        self,
        subject: Subject,
        project: Case,
        releases: Sequence[CheckedPackage],
        with_members: bool,
    ) -> Documentation:
        from sayso.code.languages.python.documentation.documenter import Documenter

        documenter = Documenter(self._analyst, project, releases, self._settings.python_version)
        return documenter.document(subject, with_members)

    def close(self) -> None:
        self._analyst.close()

    def _analyse(self, analyses: list[Analysis]) -> None:
        with_code = [each for each in analyses if each.unit.programs]
        review = Review(with_code, self._settings) if with_code else None
        self._analyst.analyse(analyses)
        if review:
            review.finish()

    def _read(self, case: Case) -> Reading | InputError:
        try:
            return read_python(case, self._settings.python_version)
        except InputError as error:
            return error


def _inspection(reading: Reading, analyses: list[Analysis]) -> LanguageResult:
    programs = [program for unit in reading.units for program in unit.programs]
    usages = [usage for each in analyses for usage in each.usages]
    foregone = [fact for each in usages for fact in certain_failures(each)]
    return LanguageResult(
        facts=[*reading.bad_syntax, *(fact for each in analyses for fact in each.facts), *foregone],
        unchecked=[*reading.unchecked, *(item for each in analyses for item in each.unchecked)],
        claims=[claim for each in analyses for claim in each.claims],
        read={
            (each.file, at.line)
            for each in programs
            if each.kind == "answer" or not each.file
            for at in each.origins
        },
        packages=[package for each in analyses for package in each.packages],
        apis=[use for each in analyses for use in each.apis],
        lines=reading.lines,
        python_versions=list(map(show_version, sorted({unit.python for unit in reading.units}))),
        quoted={(each.file, at.line) for each in programs for at in each.origins if at.quoted},
    )
