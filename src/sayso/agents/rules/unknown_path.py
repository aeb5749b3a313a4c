from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="medium", method="pattern")
def unknown_path(claim: UnbackedClaim) -> list[Fault]:
    """A cited file or line is in neither the log nor the repository.

    The disk is consulted only with `--repo`. A line is checked only where the whole file is
    known.

    ## Flagged

    ```text
    Read src/app.py: pass
    Report: The check is in src/auth/tokens.py:40.
    ```

    ## Accepted

    ```text
    Read src/app.py: pass
    Report: The check is in src/app.py:1.
    ```
    """
    message = f"nothing shows that {claim.verdict.subject} exists"
    return claim.faults("path", message, "Point to a place that was read.")
