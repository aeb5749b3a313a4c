from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.certain_failures import CertainFailure
from sayso.core.rule import Fault, rule


@rule(type="runtime_error", severity="high")
def endless_recursion(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A function that calls itself on every path.

    ## Flagged

    ```python
    def factorial(n):
        return n * factorial(n - 1)
    ```

    ## Accepted

    ```python
    def factorial(n):
        return n * factorial(n - 1) if n else 1
    ```
    """
    for fact in facts:
        if isinstance(fact, CertainFailure) and fact.form == "recursion":
            yield Fault(fact.message, fact.location, (fact.proof,), fact.hint)
