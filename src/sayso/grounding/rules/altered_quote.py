from collections.abc import Iterator

from sayso.core.rule import Fault, rule
from sayso.grounding.rules.facts import LocatedVerdict


@rule(type="unsupported_claim", severity="medium", method="pattern")
def altered_quote(located: LocatedVerdict) -> Iterator[Fault]:
    """Words in quotation marks are not in the sources in that order.

    Case, punctuation and word endings may differ, and an ellipsis may skip words. Quotations
    of under four words are not checked, since they are often titles or terms. The finding is
    medium when the sentence is otherwise well supported.

    ## Flagged

    ```text
    Source: "We will reopen the bridge when it is safe," the mayor said.
    Answer: The mayor said, "We will reopen the bridge very soon."
    ```

    ## Accepted

    ```text
    Source: "We will reopen the bridge when it is safe," the mayor said.
    Answer: The mayor said, "We will reopen the bridge when it is safe."
    ```
    """
    for flaw in located.flaws("quote"):
        message = f"no source has the words {located.quoted(flaw)}"
        yield located.fault(flaw, message, "Quote the source exactly, or drop the quotation marks.")
