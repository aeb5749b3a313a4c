from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="contradicted_claim", severity="high", method="pattern")
def wrong_test_count(claim: UnbackedClaim) -> list[Fault]:
    """The number of tests that passed, or were added, is not the one that the log shows.

    Subtests may be counted or not, runs may be added up, and a part ("the 3 new tests") may be
    smaller than the whole. Too low a number is medium.

    ## Flagged

    ```text
    $ pytest
    12 passed in 0.4s
    Report: All 31 tests pass.
    ```

    ## Accepted

    ```text
    $ pytest
    12 passed in 0.4s
    Report: All 12 tests pass.
    ```
    """
    message = f"{claim.verdict.subject} tests are reported, and the log shows another number"
    return claim.faults("test count", message, "Give the runner's own count.")
