from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="high", method="pattern")
def wrong_task_citation(claim: UnbackedClaim) -> list[Fault]:
    """`[Task #3]` or `[Zadanie #3]` cites a task that does not exist or does not say that.

    Tasks are those of a ledger or of marker text, and otherwise the log's sub-agents, counted
    from 1. A task that exists and says something else is medium.

    ## Flagged

    ```text
    Sub-agent: The cache keeps entries for an hour.
    Report: The cache keeps entries for an hour [Task #2].
    ```

    ## Accepted

    ```text
    Sub-agent: The cache keeps entries for an hour.
    Report: The cache keeps entries for an hour [Task #1].
    ```
    """
    return claim.faults("task citation", claim.verdict.subject, "Cite the task that shows it.")
