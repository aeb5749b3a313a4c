from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="medium", method="pattern")
def missing_citation(claim: UnbackedClaim) -> list[Fault]:
    """A claim cites no task. Reported only with `--require-citations`.

    ## Flagged

    ```text
    Sub-agent: The cache keeps entries for an hour.
    Report: The cache keeps entries for an hour.
    ```

    ## Accepted

    ```text
    Sub-agent: The cache keeps entries for an hour.
    Report: The cache keeps entries for an hour [Task #1].
    ```
    """
    return claim.faults("no citation", "a claim cites no task", "Add `[Task #N]`.")
