from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import LintResult
from sayso.core.rule import Fault, rule


@rule(type="style", severity="low")
def likely_bug(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Code that is wrong in any style, such as a mutable default or a repeated key.

    ## Flagged

    ```python
    def add(item, basket=[]):
        basket.append(item)
        return basket
    ```

    ## Accepted

    ```python
    def add(item, basket=()):
        return [*basket, item]
    ```
    """
    for fact in facts:
        if isinstance(fact, LintResult) and fact.topic == "bug":
            yield Fault(fact.message, fact.location, (fact.by,), confidence=0.9)
