from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="search_link", severity="medium", method="pattern")
def search_link(audit: CitationAudit) -> Iterator[Fault]:
    """A link to a search stands in place of a link to the work.

    Such a link looks like a source whether or not the work exists. Where the work is known,
    `sayso fix` puts its own address in.

    ## Flagged

    ```text
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Answer: See https://scholar.google.com/scholar?q=Tidal+drift+of+harbour+buoys
    ```

    ## Accepted

    ```text
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Answer: See https://doi.org/10.5555/tide.1
    ```
    """
    for work in audit.works:
        direct = work.record.link if work.record else ""
        for span, query in work.reference.searches:
            is_certain = direct and work.is_certain
            yield Fault(
                f'a search for "{query[:60]}" stands in place of a link to the work',
                audit.positions.locate(*span),
                (f"the work meant is: {work.record}" if work.record else "it names no one work",),
                f"Link to {direct}" if direct else "Link to the work itself, by its DOI or PMID.",
                edits=(audit.positions.edit(*span, direct),) if is_certain else (),
            )
