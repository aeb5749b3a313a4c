"""Shares an answer's sentences out, so that each is judged and reported once.

A sentence that cites a publication is held against that alone. The rest go to the grounding check.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.citations import support, unknowns
from sayso.citations.absence import find_denials
from sayso.citations.package import Package
from sayso.citations.profile import CitationProfile
from sayso.citations.rules.facts import Audit
from sayso.citations.sentences import Prose, Sentence, read_prose
from sayso.citations.topic import Question
from sayso.core.case import Case
from sayso.core.claims import Confirmed
from sayso.core.outcome import Outcome
from sayso.core.report import Finding, Unchecked
from sayso.core.unknowns import NO_SOURCE
from sayso.grounding.check import GroundingCheck, Prepared
from sayso.grounding.results import claims_from, unjudged
from sayso.grounding.unknowns import UNRECOGNISED_LANGUAGE
from sayso.grounding.unread_sources import excused, hides_text
from sayso.grounding.verdict import Verdict


class Division:
    def __init__(
        self,
        case: Case,
        package: Package,
        profile: CitationProfile,
        question: Question,
        grounding: GroundingCheck,
    ) -> None:
        self._case, self._package, self._profile = case, package, profile
        self._question, self._grounding = question, grounding
        self.unchecked: list[Unchecked] = []
        self.on_cited_sentences: list[Finding] = []
        """What the grounding check found in sentences that cite something."""

    def judge(self, audits: list[Audit], counts_uncited: bool) -> Outcome:
        """Fill in the audits' denials and backings, and give the outcome for all the sentences.

        Without sources, those that cite nothing are claims only if `counts_uncited`.
        """
        answers = [(audit, read_prose(audit.reading, audit.works)) for audit in audits]
        prepared = {audit.reading.file: self._settle(audit, prose) for audit, prose in answers}
        if self._case.sources is None:
            outcome = Outcome()
            for audit in audits:
                answer, settled, _ = prepared[audit.reading.file]
                uncited = [unjudged(each, NO_SOURCE) for each in answer.claims if counts_uncited]
                outcome.claims += claims_from(settled + uncited, audit.positions)
            return outcome
        documents = self._package.documents
        if self._package.is_all_works:
            # A long export often has a few records without an abstract, and only cited ones matter.
            documents = [e for e in documents if e.text or hides_text(e)] or documents[:1]
        grounded = self._grounding.check(replace(self._case, sources=documents), prepared=prepared)
        if self._package.is_bare_bibliography:
            grounded.shortfalls = []  # It bears on the references, and on no sentence.
        for audit, prose in answers:
            self._back(audit, list(_passed_on_passages(audit, prose, grounded)))
            self.on_cited_sentences += _on_cited_sentences(audit, prose, grounded.findings)
        return grounded

    def _settle(self, audit: Audit, prose: Prose) -> Prepared:
        works, profile = self._package.works, self._profile
        guidelines = [w for w in works if not w.retraction and profile.kind_of(w) == "guideline"]
        audit.denials += find_denials(prose.body, guidelines, audit.works, self._question, profile)
        has_documents = len(works) < len(self._package.records)
        ours: list[tuple[Sentence, support.Basis]] = []
        theirs, denied, unread = [], [], []
        for sentence in prose.sentences:
            claim, basis = sentence.claim, support.basis_of(sentence, has_documents)
            if any(claim.start <= denial.span[0] < claim.end for denial in audit.denials):
                denied.append(Verdict(claim=claim, status="contradicted", support=0, passage=None))
            elif basis == "publication" or basis == "abstract":
                ours.append((sentence, basis))
            elif sentence.cites and sentence.only_points:
                continue
            elif sentence.cites and not has_documents and not basis:
                unread.append(unjudged(claim, unknowns.CITED_WITHOUT_TEXT))
            else:
                theirs.append(claim)
        backed = self._back(audit, ours)
        left = replace(prose.answer, claims=tuple(theirs))
        return Prepared(left, denied + unread + backed, bool(audit.works))

    def _back(self, audit: Audit, sentences: list[tuple[Sentence, support.Basis]]) -> list[Verdict]:
        judge, detector = self._grounding.judge, self._case.options.detector
        backings, unchecked = support.weigh(sentences, judge, detector, self._question.text)
        if self._package.is_partial:
            backings = [replace(each, verdict=excused(each.verdict)) for each in backings]
        audit.backings += backings
        self.unchecked += unchecked
        return [backing.verdict for backing in backings]


def _on_cited_sentences(audit: Audit, prose: Prose, findings: list[Finding]) -> Iterator[Finding]:
    for claim in (sentence.claim for sentence in prose.sentences if sentence.cites and findings):
        at = audit.positions.locate(claim.start, claim.end, "")
        for finding in findings:
            start = finding.location.line, finding.location.column
            is_within = (at.line, at.column) <= start < (at.end_line, at.end_column)
            if is_within and finding.location.file == at.file:
                yield finding


def _passed_on_passages(
    audit: Audit, prose: Prose, grounded: Outcome
) -> Iterator[tuple[Sentence, support.Basis]]:
    """The sentences that the passages bear out as a whole, but that cite only some of them."""
    passed = {
        (each.location.file, each.location.line, each.location.column)
        for each in grounded.claims
        if isinstance(each.result, Confirmed) or each.result == UNRECOGNISED_LANGUAGE
    }
    readable = sum(bool(each.text) for each in audit.package.records)
    for sentence in prose.sentences:
        if support.basis_of(sentence, has_documents=True) == "passage":
            at = audit.positions.locate(sentence.claim.start, sentence.claim.end, "")
            if (at.file, at.line, at.column) in passed and len(
                support.sources_of(sentence)
            ) < readable:
                yield sentence, "passage"
