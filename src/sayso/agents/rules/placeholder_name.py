from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="vague_claim", severity="low", method="pattern")
def placeholder_name(claim: UnbackedClaim) -> list[Fault]:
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
    message = f"{claim.verdict.subject} looks like a placeholder"
    return claim.faults("placeholder", message, "Name the real file.")
