"""Finds sentences that say there is no guideline, when the evidence has one."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.citations.record import WorkRecord
from sayso.citations.reference import Span
from sayso.citations.resolution import CitedWork
from sayso.citations.topic import QuestionTopic, roots, topic_roots
from sayso.grounding.sentences import sentence_spans
from sayso.input.markdown.reader import paragraphs_of

_QUALITIES = (
    r"(?:(?:any|a|an|clear|specific|formal|official|current|published|established|major|clinical|"
    r"practice|international|national|society|expert|strong|firm|definitive|relevant|available|"
    r"dedicated|universal|evidence-based|high-quality|widely accepted),?\s+){0,4}"
)
_LACKING = (
    r"(?:\bno|\b(?:lack|absence)\s+of|\blacks?|\b(?:isn['’]t|aren['’]t|is\s+not|are\s+not)|"
    r"(?:\bnot|n['’]t)\s+(?:find|identify|have|aware\s+of))"
)
_ARE_LACKING = (
    r"\s+(?:[\w-]+\s+){0,6}?(?:(?:is|are|remains?)\s+(?:\w+\s+)?(?:lacking|absent|unavailable|"
    r"insufficient|not\s+available)|(?:do|does)(?:\s+not|n['’]t)\s+(?:\w+\s+)?exist)"
)
_ABSENCE = re.compile(
    rf"(?P<flat>{_LACKING}\s+{_QUALITIES}(?:guidelines?|guidance)\b(?![-‐])|"
    rf"\b(?:guidelines?|guidance){_ARE_LACKING})|"
    rf"{_LACKING}\s+{_QUALITIES}consensus\b|\b(?:insufficient|not\s+enough)\s+{_QUALITIES}evidence\b|"
    rf"\b(?:evidence|consensus){_ARE_LACKING}",
    re.IGNORECASE,
)
# It is about the past, is hypothetical, or reports what the guideline itself says.
_NOT_ITS_OWN = re.compile(
    r"\b(?:until|before|previously|historically|at the time|was no|were no|if|when|where|"
    r"not true|untrue|myth|other than|apart from|besides|except)\b|"
    r"\bguidelines?\b.{0,60}\b(?:states?|notes?|found|finds?|concludes?|concluded|says?|cites?)\b",
    re.IGNORECASE,
)
_RECOMMENDS = re.compile(r"(?i)\s+(?:\w+ly\s+)?(?:recommends?|supports?|endorses?|advises?)\b")
_ABSENCE_WORDS = roots(
    "currently exist available address support regarding specific specifically topic issue area "
    "unfortunately however present date remain guide cover optimal whether routine firm conclusion "
    "draw practice situation setting population matter subject approach decision "
    "guideline guidance consensus insufficient lack absence enough find "
    + _QUALITIES.replace("\\s", " ")
)
_COVERED = 0.6


class AbsenceClaim(Struct, frozen=True):
    span: Span
    sentence: Span
    guideline: WorkRecord
    is_sure: bool
    """It denies that a guideline exists, or the guideline has the sentence's very subject."""


def find_absence_claims(
    body: str, guidelines: list[WorkRecord], works: list[CitedWork], question: QuestionTopic
) -> Iterator[AbsenceClaim]:
    if not guidelines or not _ABSENCE.search(body):
        return
    for block in paragraphs_of(body):
        for start, end in sentence_spans(body, block.start, block.end):
            found = _ABSENCE.search(body, start, end)
            if not found or body[end - 1] == "?" or _NOT_ITS_OWN.search(body, start, found.end()):
                continue
            if _RECOMMENDS.match(body, found.end()):
                continue  # "No guideline recommends it" is about what guidelines say.
            cited = [
                w for w in works if any(start <= at <= end + 2 for at, _ in w.reference.mentions)
            ]
            if any(each in guidelines for work in cited for each in work.sources):
                continue  # Whether the guideline says so is for the check of support.
            said = re.sub(r"\([^()]*\)|https?://\S+", " ", body[start:end].replace(found[0], " "))
            subject = topic_roots(said + " " + found[0], question.profile) - _ABSENCE_WORDS
            for guideline in guidelines:
                covers = _covers(guideline, subject, question)
                if covers is None or (not covers and cited and not found["flat"]):
                    continue
                is_sure = covers or bool(found["flat"])
                yield AbsenceClaim(found.span(), (start, end), guideline, is_sure)
                break


def _covers(guideline: WorkRecord, subject: set[str], question: QuestionTopic) -> bool | None:
    """True if it has the subject's own words, False if it only fits the question, else None."""
    for own in sentence_spans(guideline.text):
        admitted = guideline.text[slice(*own)]
        if _ABSENCE.search(admitted) and len(roots(admitted) & (subject or question.roots)) >= 2:
            return None
    if question.pair_for(guideline):
        return None
    titled = roots(guideline.title)
    known = titled | roots(" ".join([guideline.text, *guideline.keywords]))
    if len(subject) >= 2 and len(subject & known) >= _COVERED * len(subject):
        return True
    if subject and subject <= titled:
        return True
    is_the_question = len(subject & (question.roots | known)) >= _COVERED * len(subject)
    is_about_it = question.is_central(guideline) or bool(subject & titled & question.roots)
    return False if is_the_question and is_about_it else None
