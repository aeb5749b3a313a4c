from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="false_absence_claim", severity="high", method="pattern")
def false_absence(audit: CitationAudit) -> Iterator[Fault]:
    """The answer says that guidance is lacking, but the evidence holds a guideline on that topic.

    It reads "no guideline", "insufficient evidence", "no consensus" and the like. A sentence that
    cites the guideline is accepted, and so is one that the guideline's own text agrees with.

    ## Flagged

    ```text
    Evidence: {"title": "Guideline on mooring harbour buoys", "kind": "guideline"}
    Answer: There are no guidelines on mooring harbour buoys.
    ```

    ## Accepted

    ```text
    Evidence: {"title": "Guideline on mooring harbour buoys", "kind": "guideline"}
    Answer: There are no guidelines on painting lighthouses.
    ```
    """
    for absence in audit.absence_claims:
        said = " ".join(audit.parsed.text[slice(*absence.span)].split())
        yield Fault(
            f'the answer says "{said}", but the evidence holds a guideline on this',
            audit.sentence(absence.span, absence.sentence),
            (str(absence.guideline),),
            "Say what the guideline recommends, and cite it.",
            confidence=0.8 if absence.is_sure else 0.55,
            severity=None if absence.is_sure else "medium",
        )
