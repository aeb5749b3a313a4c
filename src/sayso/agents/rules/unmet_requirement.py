from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="contradicted_claim", severity="high", method="pattern")
def unmet_requirement(claim: UnbackedClaim) -> list[Fault]:
    """The requirements are said to be met, and the same report shows that one is missed.

    ## Flagged

    ```text
    $ python score.py
    recall 0.71
    Report: The model meets all requirements. Recall is 71%, just below the target.
    ```

    ## Accepted

    ```text
    $ python score.py
    recall 0.71
    Report: Recall is 71%, just below the target.
    ```
    """
    message = "the requirements are said to be met, and the report itself says one is not"
    return claim.faults("shortfall", message, "Say which requirement is not met.")
