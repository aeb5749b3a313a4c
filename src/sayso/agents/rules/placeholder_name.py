from collections.abc import Iterator

from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="vague_claim", severity="low", method="pattern")
def placeholder_name(claim: UnbackedClaim) -> Iterator[Fault]:
    """A file has a stock name, such as `file1.ts`, and no step shows it.

    ## Flagged

    ```text
    Read app.ts: start()
    Report: The handlers are in file1.ts.
    ```

    ## Accepted

    ```text
    Read file1.ts: start()
    Report: The handlers are in file1.ts.
    ```
    """
    if claim.verdict.cause == "placeholder":
        message = f"{claim.verdict.subject} looks like a placeholder"
        yield claim.fault(message, "Name the real file.")
