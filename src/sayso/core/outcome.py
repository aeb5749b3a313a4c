"""What one subject returns to the engine."""

from typing import Any

from msgspec import Struct

from sayso.core.claims import Claim
from sayso.core.report import Finding, Unchecked


class Outcome(Struct, kw_only=True):
    """What one subject found in a case, before settings and policy apply."""

    findings: list[Finding] = []
    claims: list[Claim] = []
    """The engine lists the unknown ones in the report, grouped by reason."""
    unchecked: list[Unchecked] = []
    """Further entries. Each location is one more unknown claim; with none, it is only a remark."""
    lines: int = 0
    sections: dict[str, Any] = {}
    """The subject's own parts of the report, by field name. The engine fills in their coverage."""
    review: list[str] = []
    """Reasons to ask for review, whatever the score."""
    shortfalls: list[str] = []
    """Reasons that too little was checked for an approval, whatever else was confirmed."""
    strict: bool = False
    """Its types were checked strictly, although the settings did not ask."""
