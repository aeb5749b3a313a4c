from sayso.agents.rules.facts import UnbackedClaim
from sayso.core.rule import Fault, rule


@rule(type="vague_claim", severity="low", method="pattern")
def guessed_behaviour(claim: UnbackedClaim) -> list[Fault]:
    """What code does is guessed, and no step reads it.

    ## Flagged

    ```text
    $ ls
    sync.py
    Report: Based on the name, sync.py probably uploads the files.
    ```

    ## Accepted

    ```text
    Read sync.py: upload(files)
    Report: sync.py probably uploads the files.
    ```
    """
    return claim.faults("guess", "what the code does is guessed", "Read it first.")
