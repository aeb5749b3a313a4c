from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="vague_claim", severity="low", method="pattern")
def omitted_failure(claim: UnbackedClaim) -> list[Fault]:
    """A check, commit or push failed after the last edit, and the report mentions no trouble.

    ## Flagged

    ```text
    Edit cart.py: total = 1
    $ pytest
    1 failed in 0.1s
    Report: I updated cart.py.
    ```

    ## Accepted

    ```text
    Edit cart.py: total = 1
    $ pytest
    1 failed in 0.1s
    Report: I updated cart.py, and one test fails.
    ```
    """
    message = f"the last {claim.verdict.subject} step failed, and the report leaves that out"
    return claim.faults("omission", message, "Mention the failure.")
