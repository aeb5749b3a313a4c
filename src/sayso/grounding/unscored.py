"""Titles, lead-ins and abstentions, which no detector scores but which can be false."""

import re
from collections.abc import Iterator

from sayso.grounding import unknowns
from sayso.grounding.claims import ParsedAnswer
from sayso.grounding.evidence import EvidenceIndex
from sayso.grounding.headings import subject_words
from sayso.grounding.results import unjudged
from sayso.grounding.verdict import SupportVerdict
from sayso.grounding.words import content_stems

_OF_ABSTAINING = frozenset(
    content_stems(
        """passage document documentation doc source context article text excerpt note handbook
        manual snippet material transcript information data report search result provided given
        above available supplied retrieved attached shared cited mention say state specify contain
        include cover address discuss offer indicate explain describe list detail tell answer show
        clarify refer know find see help assist confirm determine verify sure certain able unable
        locate aware silent lack make possible impossible difficult enough insufficient question
        specific specifically explicit explicitly exact exactly direct directly clear further
        anything much many regarding based however therefore unfortunately sorry"""
    )
)
_SOURCE_NUMBER = re.compile(r"\b\d\b")
_PASSAGES_READ = 3


def needs_evidence(answer: ParsedAnswer) -> bool:
    titled = any(subject_words(title.statement) for title in answer.titles)
    return titled or any(_topic(each.statement) for each in answer.abstention_claims)


def unscored_unknowns(answer: ParsedAnswer, evidence: EvidenceIndex) -> Iterator[SupportVerdict]:
    """An unknown for each title that the sources lack, and each abstention that they answer."""
    for title in answer.titles:
        stems = {word.stem for word in subject_words(title.statement)} - evidence.question_stems
        if any(stem not in evidence.stem_index for stem in stems):
            yield unjudged(title, unknowns.UNSOURCED_TITLE)
    for abstention in answer.abstention_claims:
        topic = _topic(abstention.statement)
        closest = evidence.closest(abstention.statement)[:_PASSAGES_READ] if topic else []
        if any(topic <= evidence.units[number].content for number in closest):
            yield unjudged(abstention, unknowns.DOUBTFUL_ABSTENTION)


def _topic(abstention: str) -> frozenset[str]:
    """The words for what is said to be missing."""
    return frozenset(content_stems(_SOURCE_NUMBER.sub(" ", abstention))) - _OF_ABSTAINING
