from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="fabricated_reference", severity="high", method="static")
def reference_not_in_evidence(audit: CitationAudit) -> Iterator[Fault]:
    """A reference is not in the evidence package, and nothing confirms that it exists.

    A work that a source itself names is accepted. So is one that cannot be compared, such as a
    DOI where the package has only PMIDs: that is listed as unchecked.

    ## Flagged

    ```text
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Answer: Buoys drift with the tide (doi:10.5555/wave.2).
    ```

    ## Accepted

    ```text
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Answer: Buoys drift with the tide (doi:10.5555/TIDE.1).
    ```
    """
    for work in filter(audit.is_outside, (each for each in audit.works if not each.record)):
        if work.owners or audit.is_impossible(work) or audit.is_nonexistent(work):
            continue
        if work.searched:
            existence = f"not found in {', '.join(work.searched)}, which do not index everything"
        else:
            existence = f"whether it exists is unknown: {work.problem or 'it cannot be looked up'}"
        count = len(audit.package.records)
        yield Fault(
            f"{audit.name(work)} is not in the evidence",
            audit.place(work),
            (f"no id, title or author matches among the sources ({count:,})", existence),
            "Cite a source from the evidence, or add this one to it.",
            confidence=0.85,
        )
