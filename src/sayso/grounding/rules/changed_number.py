from collections.abc import Iterator

from sayso.core.rule import Fault, rule
from sayso.grounding.rules.facts import LocatedVerdict


@rule(type="contradicted_claim", severity="high", method="pattern")
def changed_number(located: LocatedVerdict) -> Iterator[Fault]:
    """A number, date or time differs from the one that the sources give in the same place.

    Figures are compared by value: 4,750.00 is 4750, $2.5 million is $2,500,000, 61.83% is
    "about 62%" and 5 km is 3.1 miles. The rule fires when the passage has another figure of
    the same kind among the same words, or when a table gives the figure only in the row of
    another subject.

    ## Flagged

    ```text
    Source: The roof cost $4,750.00 and took nine days to finish.
    Answer: The roof cost $5,750.
    ```

    ## Accepted

    ```text
    Source: The roof cost $4,750.00 and took nine days to finish.
    Answer: The roof cost 4750 dollars.
    ```
    """
    for flaw in located.flaws("number"):
        message = f"the sources say {flaw.instead}, not {located.quoted(flaw)[1:-1]}"
        yield located.fault(flaw, message, f"Write {flaw.instead}.")
