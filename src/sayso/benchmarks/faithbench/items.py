"""A labelled summary, and how the labels of its spans are pooled into one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, get_args

from msgspec import Struct

from sayso.core.grounding import Level

Pooling = Literal["worst", "best", "majority"]

LEVELS: tuple[Level, ...] = get_args(Level)
"""Mildest first."""
FAULTY: frozenset[Level] = frozenset({"questionable", "hallucinated"})


class Span(Struct, frozen=True, kw_only=True):
    annotator: str
    labels: tuple[str, ...]
    """As released, such as `Unwanted` and `Unwanted.Intrinsic`."""
    levels: tuple[Level, ...]
    """The distinct levels of the labels."""
    note: str
    text: str | None
    start: int | None
    end: int | None
    source_text: str | None
    source_start: int | None
    source_end: int | None


class Item(Struct, frozen=True, kw_only=True):
    id: str
    source: str
    summary: str
    summariser: str | None
    spans: tuple[Span, ...]
    annotators: tuple[str, ...]
    """The annotators assumed to have read it, whether or not they marked anything."""
    predictions: Mapping[str, float | None]
    """The stored detectors' predictions. 1 means consistent."""
    entropy: float
    """The entropy of their votes, in bits: 0 when all agree, 1 when they split evenly."""

    def label(self, pooling: Pooling) -> Level:
        return pooled(self.spans, pooling)

    def label_by(self, annotator: str) -> Level:
        return pooled((span for span in self.spans if span.annotator == annotator), "worst")


def pooled(spans: Iterable[Span], pooling: Pooling) -> Level:
    """Pool the spans' levels. No span means consistent, and a tie goes to the worse level."""
    votes = Counter(level for span in spans for level in span.levels)
    if not votes:
        return "consistent"
    if pooling == "majority":
        return max(votes, key=lambda level: (votes[level], LEVELS.index(level)))
    return (max if pooling == "worst" else min)(votes, key=LEVELS.index)


def is_flagged(prediction: float) -> bool:
    return prediction < 0.5
