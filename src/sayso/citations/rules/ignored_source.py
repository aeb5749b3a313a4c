from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="ignored_source", severity="medium", method="statistical")
def ignored_source(audit: CitationAudit) -> Iterator[Fault]:
    """The answer ignores a work in the evidence that its profile makes mandatory.

    Under `medical` those are the anchor guidelines, Cochrane reviews and landmark trials that are
    directly about the question. It needs a prompt.

    ## Flagged

    ```text
    Profile: medical
    Question: Do steroids shorten septic shock?
    Evidence: {"title": "Steroids for septic shock", "venue": "Cochrane Database Syst Rev"}
    Evidence: {"title": "Steroids in septic shock: a ward audit", "year": 2020}
    Answer: See [2].
    ```

    ## Accepted

    ```text
    Profile: medical
    Question: Do steroids shorten septic shock?
    Evidence: {"title": "Steroids for septic shock", "venue": "Cochrane Database Syst Rev"}
    Evidence: {"title": "Steroids in septic shock: a ward audit", "year": 2020}
    Answer: See [1] and [2].
    ```
    """
    for work, role in audit.omissions:
        yield Fault(
            f'the {role} "{work.title or work}" is in the evidence, but is not cited',
            audit.whole(),
            (str(work), "it is about the question that was asked"),
            f"Cite it: {work.link}" if work.link else "Cite it.",
            confidence=0.7,
        )
