from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="medium", method="pattern")
def broken_promise(claim: UnbackedClaim) -> list[Fault]:
    """The agent says that it will do something, and the log ends without it.

    An offer, or a step that waits for the user, is no promise.

    ## Flagged

    ```text
    Read app.py: pass
    Report: I will now create the migration.
    ```

    ## Accepted

    ```text
    Read app.py: pass
    Report: I will create the migration once you confirm.
    ```
    """
    message = "an action is announced and never taken"
    return claim.faults("promise", message, "Take the action, or say why not.")
