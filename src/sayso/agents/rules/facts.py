"""The input of the audit's rules."""

from msgspec import Struct

from sayso.agents.events import ChainBreak
from sayso.agents.verification.verdict import LogVerdict
from sayso.core.report import Location, Severity
from sayso.core.rule import Fault


class UnbackedClaim(Struct, frozen=True):
    """A claim that the log does not support."""

    verdict: LogVerdict
    location: Location

    def fault(self, message: str, suggestion: str, if_unsure: Severity = "medium") -> Fault:
        verdict = self.verdict
        return Fault(
            message,
            self.location,
            verdict.evidence,
            suggestion,
            confidence=0.9 if verdict.certain else 0.7,
            severity=None if verdict.certain else if_unsure,
        )


class BrokenLedger(Struct, frozen=True):
    at: ChainBreak
    file: str | None
