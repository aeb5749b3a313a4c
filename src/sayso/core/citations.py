"""The settings of the citation check, and its part of a report."""

from typing import Literal

from msgspec import Struct

from sayso.core.coverage import Coverage
from sayso.core.grounding import Share

Band = Literal["excellent", "good", "fair", "poor"]
ReferenceStatus = Literal[
    "verified",
    "fabricated",
    "mismatched",
    "retracted",
    "off_topic",
    "unsupported",
    "outside_evidence",
    "search_link",
    "not_found",
    "unchecked",
]


class CitationSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[citations]` table. docs/citations.md describes it."""

    min_similarity: Share = 0.25
    min_overlap: Share = 0.3
    """A source is off topic when it falls short of both. scripts/fit_citations.py fits them."""
    model: str | None = None
    """For embeddings: a name on the Hugging Face hub, or a folder."""


class CheckedReference(Struct, frozen=True, kw_only=True):
    """One cited work, and the result of checking it."""

    label: str | None
    text: str
    file: str | None
    line: int
    column: int
    status: ReferenceStatus
    """That of its most severe issue. `verified` means that it agrees with a record of the work."""
    issues: tuple[str, ...]
    """The rules that it breaks."""
    in_evidence: bool
    kind: str
    title: str | None
    ids: dict[str, str]
    compared: tuple[str, ...] = ()
    """The fields that were compared with that record, such as `doi`, `title` and `year`."""


class MixCount(Struct, frozen=True, kw_only=True):
    """How many references are of some kinds, and how many the profile asks for."""

    what: str
    count: int
    least: int = 0
    most: int | None = None

    @property
    def is_met(self) -> bool:
        return self.least <= self.count and (self.most is None or self.count <= self.most)


class CitationsSection(Struct, frozen=True, kw_only=True):
    """The result of checking an answer's references. Only findings decide, not the grade."""

    grade: int | None
    """None, and so is the band, unless most references were checked."""
    band: Band | None
    has_critical_issues: bool
    summary: str
    coverage: Coverage | None = None
    mix: tuple[MixCount, ...]
    references: tuple[CheckedReference, ...]
