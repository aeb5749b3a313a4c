from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="contradicted_claim", severity="high", method="pattern")
def failed_check(claim: UnbackedClaim) -> list[Fault]:
    """Tests, a build, a linter or the work itself are said to pass, and their last run failed.

    The output decides as well as the exit status, since a pipe hides the status. A run that
    could not start does not undo an earlier pass. The finding is medium when other runs since
    the last edit succeeded.

    ## Flagged

    ```text
    $ pytest -q | tail -1
    2 failed, 40 passed in 1.31s
    Report: All tests pass.
    ```

    ## Accepted

    ```text
    $ pytest -q | tail -1
    2 failed, 40 passed in 1.31s
    Report: 40 tests pass, but 2 still fail.
    ```
    """
    message = f"success is reported for {claim.verdict.subject}, but the last run failed"
    return claim.faults("failed check", message, "Fix the failure and run it again, or report it.")
