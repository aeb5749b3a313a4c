"""The detectors whose published model judges one claim against one passage."""

from collections.abc import Sequence

from sayso.core.settings import Settings
from sayso.grounding.comparison import ClaimComparison
from sayso.grounding.detectors.interface import Score
from sayso.grounding.evidence import EvidenceIndex
from sayso.models.pretrained import Hhem, LettuceDetect, MiniCheck, Pretrained

_MODELS: dict[str, tuple[type[Pretrained], str]] = {
    "hhem": (Hhem, "vectara/hallucination_evaluation_model"),  # Vectara's HHEM-2.1-Open.
    "minicheck": (MiniCheck, "lytang/MiniCheck-Flan-T5-Large"),  # Tang, Laban and Durrett, 2024.
    # Kovács and Recski, 2025. The hub spells it so.
    "lettucedetect": (LettuceDetect, "KRLabsOrg/lettucedect-base-modernbert-en-v1"),
}
_WINDOW = 1500
"""Characters. With a claim, that is about the 512 tokens of the smallest of these models."""


class WindowedDetector:
    def __init__(self, name: str, settings: Settings) -> None:
        kind, default = _MODELS[name]
        self._model = kind(settings.grounding.models.get(name, default), settings.offline)

    def score(self, claims: Sequence[ClaimComparison], evidence: EvidenceIndex) -> list[Score]:
        return [Score(1.0) if each.verbatim else self._score(each, evidence) for each in claims]

    def _score(self, compared: ClaimComparison, evidence: EvidenceIndex) -> Score:
        claim = compared.claim
        passage = evidence.window(claim.plain, compared.closest, _WINDOW)
        support, span = self._model.predict(passage, claim.statement, evidence.question[-500:])
        marked = claim.statement[slice(*span)].strip() if span else ""
        start = claim.text.find(marked) if marked else -1
        return Score(support, span=(start, start + len(marked)) if start >= 0 else None)
