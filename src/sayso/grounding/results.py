"""Turns verdicts on sentences into the claims that a report counts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from sayso.core.claims import Claim, Confirmed, Refuted, Resolution, Unknown
from sayso.core.report import Finding
from sayso.core.severity import is_serious
from sayso.core.text import Positions
from sayso.core.wording import clipped
from sayso.grounding import unknowns
from sayso.grounding.claims import ProseClaim
from sayso.grounding.small_talk import is_small_talk
from sayso.grounding.verdict import SupportVerdict


def unjudged(sentence: ProseClaim, why: Unknown) -> SupportVerdict:
    return SupportVerdict(claim=sentence, status="unchecked", unknown=why)


def claims_from(verdicts: Iterable[SupportVerdict], positions: Positions) -> list[Claim]:
    """A claim for each sentence, except small talk without a flaw."""
    claims = []
    for verdict in verdicts:
        sentence = verdict.claim
        if verdict.flaws or not is_small_talk(sentence.statement):
            place = positions.locate(sentence.start, sentence.end)
            name = clipped(sentence.statement, 60)
            claims.append(Claim("sentence", name, place, _result(verdict)))
    return claims


def refuted_by(findings: Iterable[Finding], claims: Sequence[Claim]) -> list[Claim]:
    """The same claims, with those refuted in which a finding of medium or above begins."""
    proofs: dict[str | None, dict[tuple[int, int], str]] = defaultdict(dict)
    for finding in filter(is_serious, findings):
        at = finding.location
        proofs[at.file].setdefault((at.line, at.column), finding.message)
    starts = {file: sorted(own) for file, own in proofs.items()}

    def settled(claim: Claim) -> Claim:
        at = claim.location
        own = starts.get(at.file, [])
        first = bisect_right(own, (at.line, at.column - 1))
        if first < len(own) and own[first] < (at.end_line, at.end_column):
            return replace(claim, result=Refuted(proofs[at.file][own[first]]))
        return claim

    return list(map(settled, claims))


def _result(verdict: SupportVerdict) -> Resolution:
    passage = verdict.passage
    if verdict.status in ("unsupported", "contradicted"):
        return Refuted(f"it is {verdict.status} by the sources")
    if verdict.status == "doubtful":
        return unknowns.DOUBTFUL
    if verdict.unknown:
        return verdict.unknown
    if passage:
        source = f"source {passage.source}" if passage.source.isdigit() else passage.source
        return Confirmed(passage.text, source)
    return Confirmed(verdict.opinion.as_evidence) if verdict.opinion else unknowns.DOUBTFUL
