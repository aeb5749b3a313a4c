from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="vague_claim", severity="low", method="pattern")
def unplaced_code(claim: UnbackedClaim) -> list[Fault]:
    """Code is shown as the project's own, with no path, and is in no step.

    ## Flagged

    ```text
    Read app.py: start(port)
    Report: This is the existing handler:
    ~~~python
    serve_forever(port)
    ~~~
    ```

    ## Accepted

    ```text
    Read app.py: start(port)
    Report: This is the existing handler:
    ~~~python
    start(port)
    ~~~
    ```
    """
    message = "code is shown with no path, and is in no step"
    return claim.faults("unplaced code", message, "Name the file, and quote it.")
