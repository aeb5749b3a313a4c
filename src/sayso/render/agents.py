"""The text of a report's agent section: the counts, and the backed claims."""

from collections import Counter
from typing import get_args

from sayso.core.agents import AgentSection, AuditStatus
from sayso.core.wording import clipped, count


def audit_lines(section: AgentSection) -> list[str]:
    found = Counter(claim.status for claim in section.claims)
    tally = ", ".join(f"{found[s]:,} {s}" for s in get_args(AuditStatus) if found[s])
    said, did = count(section.reports, "closing message"), count(section.calls, "tool call")
    return [
        f"Compared what the agent said ({said}) with what it did ({did}, {section.format} log).",
        f"Claims: {tally or 'none that a log could show'}.",
    ]


def backed_lines(section: AgentSection, most: int = 10) -> list[str]:
    """List the last backed claims. The other claims are shown as findings."""
    backed = [claim for claim in section.claims if claim.status == "backed"]
    lines = [f"  {len(backed) - most:,} earlier; --format json lists all"] * (len(backed) > most)
    for claim in backed[-most:]:
        lines.append(f"  {clipped(' '.join(claim.text.replace('**', '').split()), 110)}")
        step = f"step {claim.evidence_step}" if claim.evidence_step else None
        if shown_by := ": ".join(filter(None, (step, claim.evidence))):
            lines.append(f"    = {shown_by}")
    return lines
