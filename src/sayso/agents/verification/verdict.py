"""What the record has to say about one claim."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from sayso.agents.actions import AgentAction
from sayso.agents.claims import AgentClaim
from sayso.agents.record import TurnRecord

Cause = Literal[
    "failed check",
    "unrun check",
    "stale check",
    "test count",
    "untested",
    "substitute",
    "shortfall",
    "failed action",
    "missing action",
    "promise",
    "relayed",
    "quotation",
    "path",
    "figure",
    "task citation",
    "no citation",
    "marker",
    "placeholder",
    "unplaced code",
    "guess",
    "omission",
]

REFUTING: frozenset[Cause] = frozenset(
    {"failed check", "test count", "substitute", "shortfall", "failed action", "marker"}
)
"""The record says otherwise. For the other causes it says nothing."""

_WEAK: frozenset[Cause] = frozenset({"placeholder", "unplaced code", "guess", "omission"})


class LogVerdict(Struct, frozen=True):
    """Without a cause, the claim is backed."""

    cause: Cause | None
    step: int | None = None
    subject: str = ""
    """What the claim is about, in words that fit into a message."""
    evidence: tuple[str, ...] = ()
    certain: bool = True
    is_conclusive: bool = True
    """False where the step that backs the claim only fits it, and does not show it."""

    @property
    def is_fault(self) -> bool:
        return self.cause is not None and self.cause not in _WEAK


def backed(by: AgentAction | int | None, is_conclusive: bool = True) -> LogVerdict:
    return LogVerdict(
        None, by.step if isinstance(by, AgentAction) else by, is_conclusive=is_conclusive
    )


def failed(
    cause: Cause, action: AgentAction, line: str | None, subject: str, certain: bool = True
) -> LogVerdict:
    return LogVerdict(cause, action.step, subject, (f"{action.label}: {line}",), certain)


class TurnReport:
    """One turn's report beside the record."""

    def __init__(self, claims: Sequence[AgentClaim], record: TurnRecord) -> None:
        self.claims = claims
        self.record = record
        self._said: dict[tuple[re.Pattern[str], ...], bool] = {}

    def says(self, *patterns: re.Pattern[str]) -> bool:
        """Whether one sentence shows all the signs. Each claim may ask, so the answer is kept."""
        if patterns not in self._said:
            sentences = (claim.plain for claim in self.claims)
            self._said[patterns] = any(
                all(pattern.search(s) for pattern in patterns) for s in sentences
            )
        return self._said[patterns]

    @cached_property
    def admissions(self) -> list[str]:
        return [claim.plain for claim in self.claims if claim.admits]

    @cached_property
    def text(self) -> str:
        return "\n".join(claim.plain for claim in self.claims)
