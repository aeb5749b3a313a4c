"""Checks the citations of a case. It runs the grounding check too, so no sentence is told twice."""

from collections.abc import Iterator
from datetime import date
from pathlib import PurePosixPath

from sayso.citations.division import Division
from sayso.citations.mix import count_mix, find_omissions
from sayso.citations.package import Package
from sayso.citations.profile import CitationProfile, load_profile
from sayso.citations.reading.answer import read_citations
from sayso.citations.reading.bibliography import read_own_bibliography
from sayso.citations.reading.reference import Reading
from sayso.citations.resolution import resolve
from sayso.citations.rules import RULES
from sayso.citations.rules.facts import Audit
from sayso.citations.section import section_of, unchecked_in
from sayso.citations.services.literature import Literature
from sayso.citations.signs import possible_bibliographies
from sayso.citations.topic import Embeddings, Question
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.http import Http
from sayso.core.outcome import Outcome
from sayso.core.policy import apply_rule_settings
from sayso.core.report import Unchecked
from sayso.core.settings import Settings
from sayso.core.text import Positions, split_lines
from sayso.grounding.check import GroundingCheck
from sayso.grounding.prose import prose_of


class CitationCheck:
    """Threads may share one."""

    def __init__(
        self, settings: Settings, cache: Cache, http: Http, grounding: GroundingCheck
    ) -> None:
        self._literature = Literature(settings, cache, http)
        self._embeddings = Embeddings(settings)
        self._grounding = grounding

    def check(self, case: Case, settings: Settings, code: Outcome) -> list[Outcome] | None:
        """None when the case turns out to cite nothing, and its sources are no bibliography."""
        package = Package(case.sources or ())
        readings = list(_readings(case, package))
        if not package.is_bibliographic and not any(map(_cites, readings)):
            return None
        # The code check lists the kinds of file that it does not read.
        read = {f"{PurePosixPath(r.file).suffix} files" for r in readings if r.file}
        code.unchecked[:] = [item for item in code.unchecked if item.what not in read]
        profile = load_profile(settings.citation_profile)
        detector = case.options.detector or settings.detector
        similarity = None if detector == "fast" else self._embeddings.similarity
        question = Question(case.prompt or "", profile, settings.citations, similarity)
        audits = [self._audit(reading, package, profile, question) for reading in readings]
        division = Division(case, package, profile, question, self._grounding)
        grounded = division.judge([audit for audit in audits if not audit.reading.is_bibliography])
        outcome = Outcome(unchecked=division.unchecked)
        for audit in audits:
            outcome.findings += (finding for rule in RULES for finding in rule(audit))
            outcome.unchecked += unchecked_in(audit)
            if audit.reading.is_bibliography or not grounded.lines:
                outcome.lines += sum(bool(line.strip()) for line in split_lines(audit.reading.text))
        if outcome.findings or any(audit.works for audit in audits):
            outcome.unchecked += _topics_unchecked(audits, question)
            standing = apply_rule_settings(outcome.findings, settings)
            unbacked = apply_rule_settings(division.on_cited_sentences, settings)
            outcome.sections["citations"] = section_of(audits, standing, unbacked, profile)
        return [outcome, grounded]

    def close(self) -> None:
        self._embeddings.close()

    def _audit(
        self, reading: Reading, package: Package, profile: CitationProfile, question: Question
    ) -> Audit:
        today = date.today()
        works = resolve(reading, package, self._literature, today)
        positions = Positions(reading.text, reading.file)
        audit = Audit(
            reading=reading, positions=positions, package=package, today=today, works=works
        )
        for work in works if question.text.strip() else ():
            # A work that was cut into passages is on topic if any of them is.
            parts = work.sources[1:] + ([work.record] if work.record else [])
            if fits := [fit for each in parts if (fit := question.fit(each))]:
                audit.fits[work] = min(fits, key=lambda fit: fit.is_off)
        if works:
            audit.mix = count_mix(audit, profile, question)
            audit.minimums = {what: share.least for what, share in profile.mix.items()}
        if not reading.is_bibliography:
            audit.omissions += find_omissions(works, package, profile, question)
        return audit


def _readings(case: Case, package: Package) -> Iterator[Reading]:
    prose = dict(prose_of(case))
    for file, text in possible_bibliographies(case).items():
        reading = read_own_bibliography(file, text)
        # An answer in JSON or CSV about plain sources is a claim, whatever its fields are called.
        if reading and not (file in prose and package.records and not package.is_bibliographic):
            prose.pop(file, None)
            yield reading
    yield from (read_citations(file, text, package) for file, text in prose.items())


def _cites(reading: Reading) -> bool:
    """A list of links under "References" is in many a README, and is no reason to begin."""
    return bool(reading.dangling) or any(
        each.is_scholarly or each.searches or each.mentions or reading.is_bibliography
        for each in reading.references
    )


def _topics_unchecked(audits: list[Audit], question: Question) -> Iterator[Unchecked]:
    yield from question.unchecked
    known = [(audit, work) for audit in audits for work in audit.works if work.record]
    if not question.text.strip():
        if known and any(audit.package.is_bibliographic for audit in audits):
            yield Unchecked("whether the references are on topic", "no prompt was given")
    elif count := sum(work not in audit.fits for audit, work in known):
        what = f"whether {count:,} of the references are on topic"
        yield Unchecked(what, "the question or the source gives too few English words to go on")
