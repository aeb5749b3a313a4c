"""Titles, lead-ins and abstentions, which no detector scores but which can be false."""

import re
from collections.abc import Iterator

from sayso.grounding import unknowns
from sayso.grounding.claims import Answer
from sayso.grounding.evidence import Evidence
from sayso.grounding.headings import subject_words
from sayso.grounding.results import unjudged
from sayso.grounding.verdict import Verdict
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


def needs_evidence(answer: Answer) -> bool:
    titled = any(subject_words(title.statement) for title in answer.titles)
    return titled or any(_topic(each.statement) for each in answer.silences)


def doubts(answer: Answer, evidence: Evidence) -> Iterator[Verdict]:
    """An unknown for each title that the sources lack, and each silence that they belie."""
    for title in answer.titles:
        stems = {word.stem for word in subject_words(title.statement)} - evidence.asked
        if any(stem not in evidence.places for stem in stems):
            yield unjudged(title, unknowns.UNSOURCED_TITLE)
    for silence in answer.silences:
        topic = _topic(silence.statement)
        closest = evidence.closest(silence.statement)[:_PASSAGES_READ] if topic else []
        if any(topic <= evidence.units[number].content for number in closest):
            yield unjudged(silence, unknowns.DOUBTFUL_ABSTENTION)


def _topic(abstention: str) -> frozenset[str]:
    """The words for what is said to be missing."""
    return frozenset(content_stems(_SOURCE_NUMBER.sub(" ", abstention))) - _OF_ABSTAINING
