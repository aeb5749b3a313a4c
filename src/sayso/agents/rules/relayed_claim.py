from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="medium", method="pattern")
def relayed_claim(claim: UnbackedClaim) -> list[Fault]:
    """A claim rests only on a sub-agent's summary.

    Where the log holds the sub-agent's own calls, they count like any others. For a claim
    of a write, the finding is low.

    ## Flagged

    ```text
    Sub-agent: All tests pass.
    Report: All tests pass.
    ```

    ## Accepted

    ```text
    Sub-agent: All tests pass.
    Report: The sub-agent reports that all tests pass.
    ```
    """
    message = "a sub-agent's claim is repeated as fact"
    return claim.faults("relayed", message, "Check it, or credit the sub-agent.", if_unsure="low")
