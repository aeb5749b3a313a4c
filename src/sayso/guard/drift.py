"""Measures how similar a task's recent work is to its objective, from 0 to 1.

The cosine is rescaled, because honest work seldom scores above 0.6 against its own objective.
The scales below were fitted on real runs, and benchmarks/guard.py measures them.
"""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from sayso.grounding.words import content_stems

if TYPE_CHECKING:
    from sayso.models.deberta_config import Array
    from sayso.models.embeddings import Embedder

WARN, PAUSE, STOP = 0.8, 0.7, 0.5

_BY_MEANING = ((-1.0, 0.0), (0.0, 0.25), (0.08, STOP), (0.24, PAUSE), (0.33, WARN), (0.6, 1.0))
_BY_WORDING = ((0.0, STOP), (0.15, PAUSE), (0.25, WARN), (0.6, 1.0))
"""Word overlap is too weak to stop a task on, so this scale ends at a pause."""

_WINDOW = 12
"""Steps such as `ls` are about nothing, so the best of this many recent ones counts."""
_MIN_STEPS, _MIN_WORDS = 3, 20
"""Until one of these is reached there is too little to judge."""
_STEP, _OBJECTIVE = 300, 2000
"""Characters that are read."""


class Drift:
    def __init__(self, objective: str, embedder: Callable[[], "Embedder | None"]) -> None:
        self._embedder = embedder
        self._objectives = [objective[:_OBJECTIVE]]
        self._vectors: list[Array] = []
        self._recent: deque[float] = deque(maxlen=_WINDOW)
        self._words = 0

    def after(self, step: str) -> float:
        """The similarity once this step is counted."""
        if step := step.strip()[:_STEP]:
            self._recent.append(self._similarity(step, len(self._objectives)))
            self._words += len(step.split())
        is_early = len(self._recent) < _MIN_STEPS
        if is_early and (self._words < _MIN_WORDS or not self._embedder()):
            return 1.0
        return max(self._recent)

    def of_prompt(self, prompt: str) -> float:
        """A prompt's similarity to the first objective, so that small changes cannot add up."""
        return self._similarity(prompt[:_OBJECTIVE], 1)

    def widen(self, prompt: str) -> None:
        """Add an approved prompt to the objectives."""
        self._objectives.append(prompt[:_OBJECTIVE])

    def restart(self) -> None:
        self._recent.clear()
        self._words = 0

    def _similarity(self, text: str, count: int) -> float:
        if embedder := self._embedder():
            self._vectors += list(embedder.embed(self._objectives[len(self._vectors) :]))
            [vector] = embedder.embed([text])
            return _scaled(max(float(vector @ each) for each in self._vectors[:count]), _BY_MEANING)
        return _scaled(max(_overlap(text, each) for each in self._objectives[:count]), _BY_WORDING)


def _overlap(text: str, objective: str) -> float:
    """Shared words, discounted for the lengths at which sharing is chance."""
    own, wanted = set(content_stems(text)), set(content_stems(objective))
    return float(len(own & wanted) / ((len(own) + 3) ** 0.5 * (len(wanted) + 3) ** 0.25))


def _scaled(raw: float, scale: tuple[tuple[float, float], ...]) -> float:
    for (low, start), (high, end) in pairwise(scale):
        if raw < high:
            return start + (end - start) * max(0.0, raw - low) / (high - low)
    return 1.0
