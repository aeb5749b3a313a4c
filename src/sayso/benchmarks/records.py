"""The stored data of a run."""

from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

Outcome = TypeVar("Outcome")

_TIME = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$"
NOT_TRIED = "not tried, because the calls before it kept failing"


class Candidate(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What one run measures: a model at one temperature, or a detector."""

    kind: Literal["model", "detector"]
    name: str
    task: str = ""
    """For a benchmark that has several. Each has its own items."""
    temperature: float | None = None
    variant: str = ""
    """Any other distinguishing feature, as text for a table."""
    judge: str | None = None
    """The detector that scored what the model wrote."""
    judge_model: str | None = None
    """The model behind the `judge` detector, if that is the candidate or its judge."""

    @property
    def detector(self) -> str | None:
        return self.name if self.kind == "detector" else self.judge

    @property
    def label(self) -> str:
        temperature = "" if self.temperature is None else f"t={self.temperature:g}"
        judge_model = self.judge_model if self.kind == "detector" else None
        details = ", ".join(filter(None, (temperature, self.variant, judge_model)))
        return f"{self.name} ({details})" if details else self.name


class Failure(Struct, frozen=True):
    """An item without an outcome. It counts in no rate, and is tried again on resume."""

    reason: str
    is_outage: bool = True
    """False when the item itself caused the failure."""


class Dataset(Struct, frozen=True, kw_only=True):
    name: str
    items: int
    digest: str
    """A digest of the items. Runs are compared only on identical ones."""


class BenchmarkRun(Struct, Generic[Outcome], frozen=True, kw_only=True):
    """One candidate's outcomes on one set of items."""

    id: str
    benchmark: str
    candidate: Candidate = msgspec.field(name="entrant")
    dataset: Dataset
    started_at: Annotated[str, Meta(pattern=_TIME)]
    version: str
    """The version of sayso."""
    outcomes: dict[str, Outcome]
    """By item id, in the order of the data."""
    failures: dict[str, str] = {}
    """The reason, by item id."""


AnyRun = BenchmarkRun[Any]
