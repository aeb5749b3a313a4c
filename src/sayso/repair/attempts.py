"""The attempts of a generation or a repair. docs/repair.md describes their JSON form."""

from typing import Literal

from msgspec import Struct

from sayso.core.report import Decision, Report
from sayso.llm.interface import Finish

Strategy = Literal["plain", "documented", "selective"]
Reason = Literal["faulty", "rare", "unsure", "always"]


class Budget(Struct, frozen=True, kw_only=True):
    attempts: int = 3
    """The most calls of the model."""
    tokens: int | None = None
    """For all prompts and replies together."""
    reply_tokens: int = 1024
    """For one reply. A file's revision gets at least as many as the file itself."""


class Documented(Struct, frozen=True):
    """An API whose documentation went into a prompt, and why."""

    name: str
    reason: Reason


class Attempt(Struct, frozen=True, kw_only=True):
    number: int
    """From 1. The file that is being repaired is 0."""
    additions: str = ""
    """What the prompt contained besides the task and the answer to revise."""
    documented: tuple[Documented, ...] = ()
    reply: str = ""
    text: str
    """What was checked: the reply, or the file that it holds."""
    finish: Finish = "stop"
    input_tokens: int = 0
    output_tokens: int = 0
    """Both are estimated from the length where the provider does not count."""
    report: Report | None
    """None when there was nothing to check."""
    set_aside: str | None = None
    """Why the attempt was rejected, whatever its report says."""

    @property
    def passes(self) -> bool:
        return self.report is not None and self.report.ok and not self.set_aside

    @property
    def is_acceptable(self) -> bool:
        """Whether it passes, or is only unverified, which a model cannot repair."""
        is_unverified = self.report is not None and self.report.decision == "unverified"
        return self.passes or (is_unverified and not self.set_aside)


class Generation(Struct, frozen=True, kw_only=True):
    schema: Literal[1] = 1
    model: str
    strategy: Strategy
    decision: Decision
    stopped: str
    """Why there was no further attempt."""
    best_attempt: int
    attempts: tuple[Attempt, ...]

    @property
    def best(self) -> Attempt:
        return next(each for each in self.attempts if each.number == self.best_attempt)

    @property
    def tokens(self) -> int:
        return sum(each.input_tokens + each.output_tokens for each in self.attempts)
