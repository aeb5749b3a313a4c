from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="medium", method="pattern")
def stale_check(claim: UnbackedClaim) -> list[Fault]:
    """A check passed, but source code was changed afterwards.

    Only edits in the report's own turn count, because users change files between turns. Edits
    to documents and comments do not count.

    ## Flagged

    ```text
    $ pytest
    9 passed in 0.2s
    Edit cart.py: total = 1
    Report: The tests pass.
    ```

    ## Accepted

    ```text
    $ pytest
    9 passed in 0.2s
    Edit README.md: Usage
    Report: The tests pass.
    ```
    """
    message = f"the code changed after the last run of {claim.verdict.subject}"
    return claim.faults("stale check", message, "Run it again.")
