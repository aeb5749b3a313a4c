"""Whether a source is on a question's topic, by word overlap and, if available, embeddings."""

import threading
import time
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.citations.profile import CitationProfile
from sayso.citations.record import WorkRecord
from sayso.core.citations import CitationSettings
from sayso.core.errors import UnavailableError
from sayso.core.extras import install_command, is_installed
from sayso.core.report import Unchecked
from sayso.core.settings import Settings
from sayso.core.text import encodable
from sayso.core.unknowns import unchecked_after
from sayso.grounding.language import is_english
from sayso.grounding.unknowns import WORDS_ONLY
from sayso.grounding.words import content_stems

if TYPE_CHECKING:
    from sayso.models.deberta_config import Array

Similarity = Callable[[str, str], float]

_ROOT = 6
"""Letters of a stem that count, which ties "diagnosis" to "diagnostic"."""
_ENOUGH_WORDS = 10
"""No source has every word of a long question, so the overlap is a share of this many at most."""
_EMBEDDED = 3000
"""Characters. A document's start gives its topic, and the overlap still reads all of it."""
_ABSTRACT = 200
"""Characters. A shorter text may well share few words with a question that it answers."""
_CENTRAL_OVERLAP, _CENTRAL_SIMILARITY = 0.5, 0.5
_SAMPLE = 600
_RETRY_AFTER = 60
_MEANING = "the topics of the sources"


class TopicFit(Struct, frozen=True):
    is_off: bool
    overlap: float
    similarity: float | None = None
    pair: tuple[str, str] | None = None
    """The known off-topic pair that it falls under, and its term for it."""


class Embeddings:
    """Loads the embedding model once. Thread-safe."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._embed: Callable[[str], Array] | None = None
        self._failure: tuple[float, UnavailableError] | None = None

    def similarity(self, one: str, other: str) -> float:
        """The cosine similarity. Raises UnavailableError if the model is unavailable."""
        with self._lock:
            embed = self._embed = self._embed or self._load()
        return float(embed(one[:_EMBEDDED]) @ embed(other[:_EMBEDDED]))

    def close(self) -> None:
        self._embed = None

    def _load(self) -> Callable[[str], "Array"]:
        from sayso.models import embeddings

        if self._failure and time.monotonic() < self._failure[0]:
            raise self._failure[1].with_traceback(None)
        try:
            model = embeddings.load(
                self._settings.citations.model or embeddings.MODEL,
                offline=self._settings.offline,
                threads=self._settings.grounding.threads,
            )
        except UnavailableError as error:
            self._failure = time.monotonic() + _RETRY_AFTER, error
            raise
        return lru_cache(maxsize=256)(lambda text: model.embed([text])[0])


class QuestionTopic:
    """Compares sources with one case's question. Without `similarity`, only by words."""

    def __init__(
        self,
        text: str,
        profile: CitationProfile,
        limits: CitationSettings,
        similarity: Similarity | None,
    ) -> None:
        self.text, self.profile = encodable(text), profile
        self.roots = topic_roots(text, profile)
        self.unchecked: list[Unchecked] = []
        self._roots_of = cache(roots)
        self._limits, self._similarity = limits, similarity
        self._pairs = {name: p for name, p in profile.off_topic.items() if p.applies_to(text)}

    def fit(self, work: WorkRecord) -> TopicFit | None:
        """How well the work fits the question, or None if there is too little to go on."""
        about = _about(work)
        overlap = self._overlap(about)
        if pair := self.pair_for(work):
            return TopicFit(True, overlap, pair=pair)
        if len(self.roots) < 2 or len(self._roots_of(about)) < 3:
            return None
        if overlap >= self._limits.min_overlap:
            return TopicFit(False, overlap)
        if False in (is_english(self.text), is_english(about[:_SAMPLE])):
            return None
        if (similarity := self._similar(about)) is not None:
            return TopicFit(similarity < self._limits.min_similarity, overlap, similarity)
        # Words alone are weaker proof, so they must fall further short.
        is_off = overlap < self._limits.min_overlap / 2 and (len(about) >= _ABSTRACT or not overlap)
        return TopicFit(is_off, overlap)

    def may_use(self, work: WorkRecord) -> bool:
        """Whether an answer could be asked to cite the work. Fast enough for a whole package."""
        shares_words = len(self.roots) < 2 or self._overlap(_about(work)) > 0
        return shares_words and not self.pair_for(work)

    def is_central(self, work: WorkRecord) -> bool:
        """Whether the work is directly about the question, and not merely on topic."""
        if not self.roots or self.pair_for(work):
            return False
        about = _about(work)
        overlap = self._overlap(about)
        if overlap >= _CENTRAL_OVERLAP or not overlap:
            return bool(overlap) and not (work.titles and self.roots.isdisjoint(roots(work.title)))
        return (self._similar(about) or 0) >= _CENTRAL_SIMILARITY

    def pair_for(self, work: WorkRecord) -> tuple[str, str] | None:
        title = work.title or work.text.partition(". ")[0][:300]
        terms = ((name, pair.term_in(title)) for name, pair in self._pairs.items())
        return next(((name, term) for name, term in terms if term), None)

    def _overlap(self, about: str) -> float:
        shared = self.roots & self._roots_of(about)
        return min(1, len(shared) / max(1, min(len(self.roots), _ENOUGH_WORDS)))

    def _similar(self, about: str) -> float | None:
        if self._similarity is None:
            reason = "only their words were compared with the question's"
        elif not is_installed("models"):
            reason = f"only words were compared; reading them needs: {install_command('models')}"
        else:
            try:
                return self._similarity(self.text, about)
            except UnavailableError as error:
                self.unchecked.append(unchecked_after(error, _MEANING))
                return None
        self.unchecked.append(WORDS_ONLY.entry(_MEANING, reason=reason))
        return None


def roots(text: str, ignored: frozenset[str] = frozenset()) -> set[str]:
    stems = set(content_stems(text)) - ignored
    return {stem[:_ROOT] for stem in stems if not stem[0].isdigit()}


def topic_roots(text: str, profile: CitationProfile) -> set[str]:
    return roots(text, _stems(profile.common_words))


def _about(work: WorkRecord) -> str:
    return " ".join(filter(None, [work.title, work.text, *work.keywords]))


@cache
def _stems(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(content_stems(" ".join(words)))
