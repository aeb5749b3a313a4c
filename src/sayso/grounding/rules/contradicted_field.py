from collections.abc import Iterator

from sayso.core.rule import Fault, rule
from sayso.grounding.rules.facts import LocatedVerdict


@rule(type="contradicted_claim", severity="high", method="pattern")
def contradicted_field(located: LocatedVerdict) -> Iterator[Fault]:
    """A sentence affirms what a record denies, or denies what it affirms.

    This reads the yes-or-no fields of JSON and CSV sources. Their names are in the source
    whichever value they hold, so matching words proves nothing.

    ## Flagged

    ```text
    Source: {"name": "Harbour Inn", "pets_allowed": false, "free_parking": true}
    Answer: Harbour Inn has no free parking.
    ```

    ## Accepted

    ```text
    Source: {"name": "Harbour Inn", "pets_allowed": false, "free_parking": true}
    Answer: Harbour Inn has free parking.
    ```
    """
    for flaw in located.flaws("field"):
        message = f'the record says "{flaw.instead}", and the sentence says the opposite'
        yield located.fault(flaw, message, "Say what the record says.")
