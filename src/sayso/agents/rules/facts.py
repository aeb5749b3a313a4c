"""The input of the audit's rules."""

from msgspec import Struct

from sayso.agents.events import ChainBreak
from sayso.agents.verification.verdict import Cause, LogVerdict
from sayso.core.report import Location, Severity
from sayso.core.rule import Fault


class UnbackedClaim(Struct, frozen=True):
    """A claim that the log does not support."""

    verdict: LogVerdict
    location: Location

    def faults(
        self, cause: Cause, message: str, fix: str, if_unsure: Severity = "medium"
    ) -> list[Fault]:
        """One fault if the verdict has this cause, and otherwise none."""
        verdict = self.verdict
        if verdict.cause != cause:
            return []
        confidence, severity = (0.9, None) if verdict.certain else (0.7, if_unsure)
        return [Fault(message, self.location, verdict.evidence, fix, confidence, severity)]


class BrokenLedger(Struct, frozen=True):
    at: ChainBreak
    file: str | None
