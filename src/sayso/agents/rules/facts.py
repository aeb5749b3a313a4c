"""What the rules of the audit are handed."""

from msgspec import Struct

from sayso.agents.events import Break
from sayso.agents.verification.verdict import Trace
from sayso.core.report import Location, Severity
from sayso.core.rule import Fault


class Audited(Struct, frozen=True):
    """A claim that the record does not back."""

    trace: Trace
    location: Location

    def fault(self, message: str, suggestion: str, if_unsure: Severity = "medium") -> Fault:
        trace = self.trace
        return Fault(
            message,
            self.location,
            trace.evidence,
            suggestion,
            confidence=0.9 if trace.certain else 0.7,
            severity=None if trace.certain else if_unsure,
        )


class Broken(Struct, frozen=True):
    at: Break
    file: str | None
