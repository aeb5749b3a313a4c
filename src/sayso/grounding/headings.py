"""Distinguishes a heading or lead-in that only labels what follows from one that claims."""

import re

from sayso.grounding.words import StemmedWord, content_stems, words_of

_VOCABULARY = frozenset(
    content_stems(
        """summary summarize overview introduction background context conclusion recap outline
        abstract tl dr tldr answer response reply question note detail information fact point
        highlight takeaway finding result outcome analysis description explanation example list
        step instruction tip method option way reason factor cause benefit advantage pros cons
        disadvantage difference comparison feature aspect item topic section part table figure
        passage article text document source reference data json format content piece excerpt
        key main core major important brief short concise quick general overall basic additional
        further more final first second third next last following follows below above given
        provided based solely only structured objective relevant possible common several few
        include cover describe mention contain capture consider use need know say one two three
        change file made modified update work status test verification usage news request offer
        guide recommendation suggestion purpose various distinct different specific potential less
        alternatively created"""
    )
)
"""Words for the parts of an answer, and not for its subject."""
_LENGTH = re.compile(r"\b\d+[ -](?:words?|sentences?)\b|\b\d{1,2}\b(?![%.,]\d|%)")
_ASKS = re.compile(r"(?i)\W*(?:here(?:'s| is) )?(?:what|how|why|where|when|which|who)\b")
_PRESENTS = re.compile(r"(?i)\b(?:here|below) (?:is|are)\b")
_STATES = re.compile(
    r"(?i)\b(?:is|are|was|were|has|have|had|now|no|zero|\w{2,}[^e\W]ed|built|sent|written|shipped"
    r"|done|complete|live|ready|green|passing|pass(?:es)?|works|successful(?:ly)?)\b|\d ?[%x×]"
)


def subject_words(title: str) -> list[StemmedWord]:
    """The words that go beyond a label. A lone noun, such as "Location", names only a topic."""
    content = [word for word in words_of(_LENGTH.sub(" ", title)) if word.content]
    if len(content) == 1 and not _STATES.search(title):
        return []
    return [word for word in content if word.stem not in _VOCABULARY]


def is_statement(title: str) -> bool:
    """Whether it states an event, a state or a measure, as "Deployed to production" does."""
    states = _STATES.search(_PRESENTS.sub("", title))
    return bool(states and not _ASKS.match(title) and subject_words(title))
