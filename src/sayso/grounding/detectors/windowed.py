"""Makes a detector of a model that judges one claim against one passage."""

from collections.abc import Sequence

from sayso.grounding.comparison import ClaimComparison
from sayso.grounding.detectors.interface import Score
from sayso.grounding.evidence import EvidenceIndex
from sayso.models.pretrained import Pretrained

_WINDOW = 1500
"""Characters. With a claim, that is about the 512 tokens of the smallest of these models."""


class WindowedDetector:
    def __init__(self, model: Pretrained) -> None:
        self._model = model

    def score(self, claims: Sequence[ClaimComparison], evidence: EvidenceIndex) -> list[Score]:
        return [Score(1.0) if each.verbatim else self._score(each, evidence) for each in claims]

    def _score(self, compared: ClaimComparison, evidence: EvidenceIndex) -> Score:
        claim = compared.claim
        passage = evidence.window(claim.plain, compared.closest, _WINDOW)
        support, span = self._model.predict(passage, claim.statement, evidence.question[-500:])
        marked = claim.statement[slice(*span)].strip() if span else ""
        start = claim.text.find(marked) if marked else -1
        return Score(support, span=(start, start + len(marked)) if start >= 0 else None)
