"""The settings of the grounding check, and its part of a report."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sayso.core.coverage import Coverage

Share = Annotated[float, Meta(ge=0, le=1)]

ClaimStatus = Literal["supported", "doubtful", "unsupported", "contradicted", "unchecked"]
Level = Literal["consistent", "benign", "questionable", "hallucinated"]


class Cutoffs(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The support under which a claim is reported. `sayso calibrate` fits them."""

    doubtful: Share
    unsupported: Share
    version: Literal[1] = 1
    """Of the scale that they lie on. It goes up when a refit moves the scale."""

    def __post_init__(self) -> None:
        if self.unsupported > self.doubtful:
            raise ValueError("`unsupported` must not be above `doubtful`")


class GroundingSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[grounding]` table. docs/grounding.md describes it."""

    cutoffs: dict[str, Cutoffs] = {}
    """By detector, in place of its own."""
    models: dict[str, str] = {}
    """By detector: a name on the Hugging Face hub, or a folder, in place of its own model."""
    threads: Annotated[int, Meta(ge=1)] | None = None


class Passage(Struct, frozen=True, kw_only=True):
    """A piece of a source. `source` is its id, its title or its number from 1."""

    source: str
    text: str


class Opinion(Struct, frozen=True):
    """A judge model's rating of a text."""

    level: Level
    justification: str

    @property
    def is_faulty(self) -> bool:
        return self.level in ("questionable", "hallucinated")

    @property
    def as_evidence(self) -> str:
        return f"the judge finds it {self.level}: {self.justification}"


class CheckedClaim(Struct, frozen=True, kw_only=True):
    """One sentence of the answer, and how well the sources support it."""

    text: str
    file: str | None
    line: int
    column: int
    status: ClaimStatus
    support: float | None
    evidence: Passage | None
    opinion: Opinion | None = None
    """From the `judge` detector."""


class GroundingSection(Struct, frozen=True, kw_only=True):
    """The result of checking an answer against its sources."""

    detector: str
    coverage: Coverage | None = None
    support: float | None
    """That of the weakest claim, from 0 to 1. None when no claim was judged."""
    abstained: bool
    """The answer declines, or says that the sources are silent, and claims nothing."""
    abstentions: tuple[str, ...] = ()
    claims: tuple[CheckedClaim, ...] = ()


class Rates(Struct, frozen=True, kw_only=True):
    """How many faulty and clean answers a cutoff flags."""

    caught: int
    faulty: int
    alarms: int
    clean: int


class Calibration(Struct, frozen=True, kw_only=True):
    detector: str
    cutoffs: Cutoffs
    miss_cost: float
    before: Rates
    after: Rates
    """Each answer is judged by a cutoff that was fitted without it."""
