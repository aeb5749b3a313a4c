from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="outside_reference", severity="medium", method="lookup")
def outside_reference(audit: CitationAudit) -> Iterator[Fault]:
    """A reference is real, but is not in the evidence package.

    The model took it from memory, so it has not read what it cites.

    ## Flagged

    ```text
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Crossref: {"DOI": "10.5555/wave.2", "title": ["Wave loads on moorings"]}
    Answer: Waves strain moorings (doi:10.5555/wave.2).
    ```

    ## Accepted

    ```text
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Crossref: {"DOI": "10.5555/tide.1", "title": ["Tidal drift of harbour buoys"]}
    Answer: Buoys drift with the tide (doi:10.5555/tide.1).
    ```
    """
    for work in filter(audit.is_outside, audit.works):
        if work.record:
            yield Fault(
                f"{audit.name(work)} is real, but is not in the evidence",
                audit.place(work),
                (f"{work.record.origin} has it: {work.record}",),
                "Read it and add it to the evidence, or cite a source that is there.",
                confidence=0.9,
            )
