"""Scores claims by their words and by what an inference model makes of them."""

import math
from collections.abc import Callable, Sequence

from sayso.core.cache import Cache
from sayso.core.settings import Settings
from sayso.grounding.comparison import Comparison
from sayso.grounding.detectors.fitted import Weights, shipped
from sayso.grounding.detectors.interface import CUTOFFS, Score
from sayso.grounding.evidence import Evidence
from sayso.grounding.features import Features, features_of
from sayso.grounding.figures import in_the_sources_figures
from sayso.models import nli

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
"""The weights were fitted to this one."""

Read = Callable[[str, str], nli.Inference]

_CONTEXT = 1500
"""Characters of source that the claims of one answer share, which bounds its time."""
_WIDEST = 900
_CERTAIN = 0.995
"""A contradiction this sure blocks, even when every word is the source's own."""
_SELF_EVIDENT = nli.Inference(entailment=0.998, neutral=0.001, contradiction=0.001)


class Full:
    def __init__(self, weights: Weights, read: Read) -> None:
        self._weights = weights
        self._read = read

    def score(self, claims: Sequence[Comparison], evidence: Evidence) -> list[Score]:
        rows = features_of(claims, evidence, self._weights.common)
        meanings = meanings_of(claims, evidence, self._read)
        return [self._score(row | meaning) for row, meaning in zip(rows, meanings, strict=True)]

    def _score(self, row: Features) -> Score:
        # An invented sentence has new words and a twisted one has none, so one line cannot
        # separate both from the faithful ones.
        heads = self._weights.heads
        backed = heads["records" if row["record"] else "support"].support(row)
        # It was fitted on prose, and takes many a sound reading of a record for a twist.
        untwisted = 1.0 if row["record"] else heads["twist"].support(row)
        if row["contradiction"] >= _CERTAIN:
            untwisted = min(untwisted, CUTOFFS.unsupported / 2)
        chances = 1 - row["neutral"] - row["contradiction"], row["contradiction"]
        return Score(min(backed, untwisted), row["contradiction"] > 0.5, chances=chances)


def meanings_of(claims: Sequence[Comparison], evidence: Evidence, read: Read) -> list[Features]:
    """What the model says of each claim beside its closest passages."""
    size = min(_WIDEST, _CONTEXT // max(1, len(claims)))

    def infer(compared: Comparison) -> nli.Inference:
        if compared.verbatim:
            return _SELF_EVIDENT
        claim = compared.claim
        passage = evidence.window(claim.plain, compared.closest, size)
        return read(passage, in_the_sources_figures(claim.statement, compared.figures))

    return [_features(infer(compared)) for compared in claims]


def _features(said: nli.Inference) -> Features:
    return {
        "neutral": said.neutral,
        "contradiction": said.contradiction,
        "not_entailed_odds": math.log((said.neutral + said.contradiction) / said.entailment),
        "contradiction_odds": math.log(said.contradiction / (said.entailment + said.neutral)),
    }


def load(settings: Settings, cache: Cache) -> Full:
    name = settings.grounding.models.get("full", MODEL)
    model = nli.load(
        name,
        cache,
        revision=REVISION if name == MODEL else None,
        offline=settings.offline,
        threads=settings.grounding.threads,
    )
    return Full(shipped(), model.read)
