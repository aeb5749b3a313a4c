"""Finds duplicate statements."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from sayso.agents.claims import CODE, mentions_in
from sayso.grounding.antonyms import opposites_of
from sayso.grounding.quantities import quantities_of
from sayso.grounding.words import NEGATIONS, stems_of

if TYPE_CHECKING:
    from sayso.models.embeddings import Embedder

NEAR = 0.85
SEMANTIC = 0.9

_CITATION = re.compile(r" ?(\[(?:(?:Task|Zadanie) #)?\d{1,6}\])(?!\()")
_NAME = re.compile(r"(?<=\w )[A-Z]\w*|\w*[\d_]\w*")
_NEGATING = ("un", "in", "im", "dis", "non", "de")
_ENDING = re.compile(r"[.!?]*\s*\Z")


class _Statement:
    def __init__(self, text: str) -> None:
        self.bare = _CITATION.sub("", text).strip()
        self.key = " ".join(self.bare.casefold().split()).rstrip(".!")
        stems = stems_of(self.bare)
        self.stems = set(stems)
        self.words = set(re.findall(r"\w+", self.key.replace("-", "")))
        self.negations = sum(stem in NEGATIONS for stem in stems)
        self.numbers = [(each.values, each.hedge) for each in quantities_of(self.bare)]
        paths = (mention.path for mention in mentions_in(self.bare))
        self.names = {*paths, *CODE.findall(self.bare), *_NAME.findall(self.bare)}

    def may_equal(self, other: "_Statement") -> bool:
        """Whether they agree in numbers, negations, names and antonyms."""
        if (self.numbers, self.negations) != (other.numbers, other.negations):
            return False
        return not (self._departs_from(other) or other._departs_from(self))

    def _departs_from(self, other: "_Statement") -> bool:
        if any(name.casefold() not in other.key for name in self.names):
            return True
        theirs = other.stems - self.stems
        if any(opposites_of(stem) & theirs for stem in self.stems - other.stems):
            return True
        negated = {prefix + word for word in self.words for prefix in _NEGATING}
        return bool(negated & (other.words - self.words))


def first_occurrences(texts: Sequence[str], embedder: "Embedder | None") -> list[int]:
    """For each text, the index of the first that says the same, which may be its own."""
    statements = [_Statement(text) for text in texts]
    vectors = embedder.embed([each.bare for each in statements]) if embedder else None

    def repeats(at: int, earlier: int) -> bool:
        one, other = statements[at], statements[earlier]
        is_alike = Levenshtein.normalized_similarity(one.key, other.key) > NEAR or (
            vectors is not None and float(vectors[at] @ vectors[earlier]) > SEMANTIC
        )
        return one.key == other.key or (is_alike and one.may_equal(other))

    firsts: list[int] = []
    for at in range(len(texts)):
        firsts.append(next((each for each in dict.fromkeys(firsts) if repeats(at, each)), at))
    return firsts


def with_citations(text: str, repeats: Sequence[str]) -> str:
    """The text, with the citations that only its repeats carry."""
    cited = dict.fromkeys(citation for each in repeats for citation in _CITATION.findall(each))
    added = "".join(f" {citation}" for citation in cited if citation not in text)
    return _ENDING.sub(lambda ending: added + ending[0], text, count=1)
