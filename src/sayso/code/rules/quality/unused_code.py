from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import LintResult
from sayso.core.rule import Fault, rule


@rule(type="style", severity="info")
def unused_code(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A Python import or local variable that is never used. Reported only with `--strict`.

    ## Flagged

    ```py
    import math

    print(3.14)
    ```

    ## Accepted

    ```py
    import math

    print(math.pi)
    ```
    """
    for fact in facts:
        if isinstance(fact, LintResult) and fact.topic == "unused":
            yield Fault(fact.message, fact.location, (fact.by,), confidence=0.9)
