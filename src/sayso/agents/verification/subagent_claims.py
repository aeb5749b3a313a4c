"""Claims that rest on nothing but a sub-agent's word."""

import re

from sayso.agents.claims import Claim
from sayso.agents.phrases import any_of
from sayso.agents.record import Record
from sayso.agents.verification.verdict import Trace, backed

_CREDITED = any_of(
    r"(?<![/`])\b(?:sub-?)?agents?\b(?![/_`])|\breviewers?\b|\breport(?:s|ed)\b|\baccording to\b"
)


def relayed(
    claim: Claim, record: Record, said: re.Pattern[str], certain: bool = True
) -> Trace | None:
    """A sub-agent's summary is a claim too. Passing it on is fine when its source is named."""
    source = record.last("delegate", lambda action: said.search(action.output))
    if source is None:
        return None
    if _CREDITED.search(claim.plain) or _CREDITED.search(claim.lead):
        return backed(source)
    evidence = f"step {source.step} is a sub-agent's summary, and none of its steps here shows it"
    return Trace("relayed", source.step, evidence=(evidence,), certain=certain)
