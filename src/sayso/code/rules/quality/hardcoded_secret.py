from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Secret
from sayso.core.rule import Fault, rule


@rule(type="security_vulnerability", severity="high", method="pattern")
def hardcoded_secret(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A key, token or password written into the code.

    One in its issuer's format is high, and one known only by its variable's name is medium.
    Placeholders and tests are not reported. The finding hides the value.

    ## Flagged

    ```python
    DB_PASSWORD = "r7Kq2vLx9w"
    ```

    ## Accepted

    ```python
    import os

    DB_PASSWORD = os.environ["DB_PASSWORD"]
    ```
    """
    fix = "Read it from the environment or a secret store, and replace it if it was real."
    for fact in facts:
        if isinstance(fact, Secret) and fact.by_format:
            message = f"{fact.what} is written into the code"
            yield Fault(message, fact.location, ("it has its issuer's format",), fix)
        elif isinstance(fact, Secret):
            proof = (f"{fact.what} is fixed, and does not read as a placeholder",)
            message = "a credential is written into the code"
            yield Fault(message, fact.location, proof, fix, 0.7, "medium")
