from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import LintResult
from sayso.core.rule import Fault, rule


@rule(type="security_vulnerability", severity="low")
def weak_security(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A weak cipher, key or protocol, or a setting that is unsafe in production.

    ## Flagged

    ```python
    import os

    os.chmod("keys.db", 0o777)
    ```

    ## Accepted

    ```python
    import os

    os.chmod("keys.db", 0o600)
    ```
    """
    for fact in facts:
        if isinstance(fact, LintResult) and fact.topic == "weakness":
            yield Fault(fact.message, fact.location, (fact.by,), confidence=0.9)
