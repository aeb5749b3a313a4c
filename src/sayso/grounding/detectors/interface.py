"""What every detector does."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from sayso.core.grounding import Cutoffs, Opinion, Passage

if TYPE_CHECKING:
    from sayso.grounding.comparison import ClaimComparison
    from sayso.grounding.evidence import EvidenceIndex

CUTOFFS = Cutoffs(doubtful=0.5, unsupported=0.2)


class Score(Struct, frozen=True):
    support: float
    """From 0 to 1, to be read against `CUTOFFS`."""
    contradicted: bool = False
    """What support it lacks, it lacks because the evidence says otherwise."""
    span: tuple[int, int] | None = None
    """The part of the claim at fault, if the detector can tell."""
    probabilities: tuple[float, float] | None = None
    """That its passages entail the claim, and that they contradict it, if the detector infers."""
    opinion: Opinion | None = None
    passage: Passage | None = None
    """The one that the detector went by, if it says."""


class Unscored(Struct, frozen=True):
    """The detector failed on this claim, though perhaps not on the others."""

    reason: str


class Detector(Protocol):
    """Threads may share one."""

    def score(
        self, claims: Sequence["ClaimComparison"], evidence: "EvidenceIndex"
    ) -> Sequence[Score | Unscored]:
        """A score for each claim of one answer."""
        ...
