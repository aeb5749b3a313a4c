from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="fabricated_reference", severity="critical", method="static")
def impossible_reference(audit: CitationAudit) -> Iterator[Fault]:
    """A reference has an id that cannot have been issued, or a date in the future.

    Nothing is looked up for this. Next year is allowed, since journals date their issues ahead.

    ## Flagged

    ```text
    Answer: Buoys drift with the tide (arXiv:2113.04567).
    ```

    ## Accepted

    ```text
    Answer: Buoys drift with the tide (arXiv:quant-ph/0203011).
    ```
    """
    for work in filter(audit.is_impossible, audit.works):
        fix = "Remove it, or cite a work that exists."
        if work.impossible:
            identifier, why = next(iter(work.impossible.items()))
            place = audit.place(work, identifier)
            yield Fault(f"{identifier} cannot exist", place, (why,), fix, confidence=0.99)
        else:
            message = f"{audit.name(work)} is dated {work.reference.claimed.years[0]}"
            today = f"it is now {audit.today.year}"
            yield Fault(f"{message}, in the future", audit.place(work, "year"), (today,), fix)
