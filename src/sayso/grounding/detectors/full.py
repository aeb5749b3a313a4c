"""Scores claims by their words and by a natural-language inference (NLI) model."""

import math
from collections.abc import Callable, Sequence

from sayso.core.cache import Cache
from sayso.core.settings import Settings
from sayso.grounding.comparison import ClaimComparison
from sayso.grounding.detectors.fitted import DetectorWeights, load_weights
from sayso.grounding.detectors.interface import CUTOFFS, Score
from sayso.grounding.evidence import EvidenceIndex
from sayso.grounding.features import Features, features_of
from sayso.grounding.figures import with_source_figures
from sayso.models import nli

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
"""The weights were fitted to this one."""

Predict = Callable[[str, str], nli.NliScores]

_CONTEXT = 1500
"""Characters of source that the claims of one answer share, which bounds its time."""
_WIDEST = 900
_CERTAIN = 0.995
"""A contradiction this sure blocks, even when every word is the source's own."""
_SELF_EVIDENT = nli.NliScores(entailment=0.998, neutral=0.001, contradiction=0.001)


class FullDetector:
    def __init__(self, weights: DetectorWeights, predict: Predict) -> None:
        self._weights = weights
        self._predict = predict

    def score(self, claims: Sequence[ClaimComparison], evidence: EvidenceIndex) -> list[Score]:
        rows = features_of(claims, evidence, self._weights.common)
        meanings = nli_features(claims, evidence, self._predict)
        return [self._score(row | meaning) for row, meaning in zip(rows, meanings, strict=True)]

    def _score(self, row: Features) -> Score:
        # An invented sentence has new words and a distorted one has none, so one head cannot
        # separate both from the faithful ones.
        heads = self._weights.heads
        backed = heads["records" if row["record"] else "support"].support(row)
        # It was fitted on prose, and takes many correct readings of a record for distortions.
        undistorted = 1.0 if row["record"] else heads["twist"].support(row)
        if row["contradiction"] >= _CERTAIN:
            undistorted = min(undistorted, CUTOFFS.unsupported / 2)
        contradiction = row["contradiction"]
        probabilities = 1 - row["neutral"] - contradiction, contradiction
        return Score(min(backed, undistorted), contradiction > 0.5, probabilities=probabilities)


def nli_features(
    claims: Sequence[ClaimComparison], evidence: EvidenceIndex, predict: Predict
) -> list[Features]:
    """The NLI model's features for each claim, given its closest passages."""
    size = min(_WIDEST, _CONTEXT // max(1, len(claims)))

    def infer(compared: ClaimComparison) -> nli.NliScores:
        if compared.verbatim:
            return _SELF_EVIDENT
        claim = compared.claim
        passage = evidence.window(claim.plain, compared.closest, size)
        return predict(passage, with_source_figures(claim.statement, compared.figures))

    return [
        {
            "neutral": neutral,
            "contradiction": contradiction,
            "not_entailed_odds": math.log((neutral + contradiction) / entailment),
            "contradiction_odds": math.log(contradiction / (entailment + neutral)),
        }
        for entailment, neutral, contradiction in map(infer, claims)
    ]


def load(settings: Settings, cache: Cache) -> FullDetector:
    name = settings.grounding.models.get("full", MODEL)
    revision, threads = REVISION if name == MODEL else None, settings.grounding.threads
    model = nli.load(name, cache, revision=revision, offline=settings.offline, threads=threads)
    return FullDetector(load_weights(), model.predict)
