from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="contradicted_claim", severity="high", method="pattern")
def failed_action(claim: UnbackedClaim) -> list[Fault]:
    """A write, a commit, a push or another change is reported, and the call that tried it failed.

    ## Flagged

    ```text
    $ git push
    ! [rejected] main -> main (fetch first)
    Report: Pushed to main.
    ```

    ## Accepted

    ```text
    $ git push
    1a2b3c4..5d6e7f8  main -> main
    Report: Pushed to main.
    ```
    """
    message = f"{claim.verdict.subject} is reported, but the attempt failed"
    return claim.faults("failed action", message, "Do it again, or report the failure.")
