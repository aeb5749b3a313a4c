"""The sentences of an answer without their citations, and what each one cites."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from sayso.citations.normalise import blanked
from sayso.citations.reference import ParsedCitations, Span
from sayso.citations.resolution import CitedWork
from sayso.core.patterns import spaces
from sayso.grounding.claims import ParsedAnswer, ProseClaim, claim_of, read_answer
from sayso.grounding.locators import without_locators
from sayso.grounding.words import content_stems

_LEFT_OVER = re.compile(r"\((?:[\s,;:.]|see(?: also)?|e\.g\.|cf\.|doi|sources?)*\)", re.IGNORECASE)
_BETWEEN = re.compile(r"(?:[^\w\r\n]|\d|</?sup>)*")
_ONLY_POINTS = re.compile(r"(?i)\W*(?:see|cf|compare|sources?|references?|read more)\b(?! that)")


class CitingSentence(Struct):
    claim: ProseClaim
    cites: list[CitedWork] = []

    @property
    def only_points(self) -> bool:
        """Whether it only points at a source, as "See also [2]" does."""
        said = self.claim.statement
        return bool(_ONLY_POINTS.match(said)) and len(content_stems(said)) <= 4


class CitingProse(Struct):
    sentences: list[CitingSentence]
    answer: ParsedAnswer
    body: str
    """The text with its list of references blanked out."""


def read_prose(parsed: ParsedCitations, works: Sequence[CitedWork]) -> CitingProse:
    body = blanked(parsed.text, parsed.entries)
    bare = blanked(body, parsed.inline_spans)
    answer = read_answer(body)
    claims = (_without_citations(claim, bare) for claim in answer.claims)
    sentences = [CitingSentence(claim) for claim in claims if content_stems(claim.plain)]
    starts = [sentence.claim.start for sentence in sentences]
    bare = without_locators(bare)
    for work in works:
        for span in work.reference.mentions:
            sentence = _citing(span, sentences, bisect_right(starts, span[0]) - 1, bare)
            if sentence and work not in sentence.cites:
                sentence.cites.append(work)
    return CitingProse(sentences, answer, body)


def _without_citations(claim: ProseClaim, bare: str) -> ProseClaim:
    """Blank out a claim's citations, so that a PMID or a year is not checked as a figure."""
    own = bare[claim.start : claim.end]
    if own == claim.text:
        return claim
    own = _LEFT_OVER.sub(spaces, own)
    plain = "".join(" " if o == " " else p for o, p in zip(own, claim.plain, strict=True))
    statement = claim_of(plain.replace("|", ";").strip("; ")).statement
    return replace(claim, plain=plain, statement=statement)


def _citing(
    span: Span, sentences: list[CitingSentence], at: int, bare: str
) -> CitingSentence | None:
    """The sentence that a citation belongs to. After a full stop, that is the one before."""
    for sentence in reversed(sentences[max(0, at - 1) : at + 1]):
        claim = sentence.claim
        if claim.end <= span[0]:
            return sentence if _BETWEEN.fullmatch(bare, claim.end, span[0]) else None
        opens_it = _BETWEEN.fullmatch(bare, claim.start, span[0]) and not bare[span[0]].isalpha()
        follows = at > 0 and _BETWEEN.fullmatch(bare, sentences[at - 1].claim.end, claim.start)
        if not (opens_it and follows):
            return sentence
    return None
