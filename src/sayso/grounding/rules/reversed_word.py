from collections.abc import Iterator

from sayso.core.rule import Fault, rule
from sayso.grounding.rules.facts import LocatedVerdict


@rule(type="contradicted_claim", severity="high", method="pattern")
def reversed_word(located: LocatedVerdict) -> Iterator[Fault]:
    """A sentence follows a source closely but turns one word into its opposite.

    An added or dropped "not" counts too. The rule knows common opposites only; for the
    rest there is `contradicted-sentence`.

    ## Flagged

    ```text
    Source: The bank lowered its lending rate in March.
    Answer: The bank raised its lending rate in March.
    ```

    ## Accepted

    ```text
    Source: The bank lowered its lending rate in March.
    Answer: The bank cut its lending rate in March.
    ```
    """
    for flaw in located.flaws("reversal"):
        said = f'say "{flaw.instead}", not' if flaw.instead else "say this without"
        message = f"the sources {said} {located.quoted(flaw)}"
        yield located.fault(flaw, message, "Follow the source.")
