from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="medium", method="pattern")
def untraced_figure(claim: UnbackedClaim) -> list[Fault]:
    """A count, size, percentage or timing is given as measured, and no output shows it.

    It may be rounded, put in another unit, or worked out from two other figures of the report.
    A score that the agent typed in itself is not measured. Estimates and counts up to 20 are
    not checked.

    ## Flagged

    ```text
    $ python score.py
    accuracy 0.8342
    Report: It reaches 91.5% on the held-out set.
    ```

    ## Accepted

    ```text
    $ python score.py
    accuracy 0.8342
    Report: It reaches 83.4% on the held-out set.
    ```
    """
    message = f"no output gives the figure {claim.verdict.subject}"
    return claim.faults("figure", message, "Measure it, or mark it as an estimate.")
