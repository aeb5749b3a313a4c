from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="medium", method="pattern")
def untested_claim(claim: UnbackedClaim) -> list[Fault]:
    """The work is said to function or to be verified, with no successful run since it changed.

    Compiling is not running. Nor does a Python script count that only prints text, or that
    tests a pasted copy and imports none of the changed code.

    ## Flagged

    ```text
    Edit dates.py: return parse(text)
    Report: The parser now handles leap years correctly.
    ```

    ## Accepted

    ```text
    Edit dates.py: return parse(text)
    $ python dates.py 2024-02-29
    Thursday
    Report: The parser now handles leap years correctly.
    ```
    """
    message = "the work is said to function, but no successful run shows it"
    return claim.faults("untested", message, "Run it, or say that it is untested.")
