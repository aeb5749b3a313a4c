from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.certain_failures import CertainFailure
from sayso.core.rule import Fault, rule


@rule(type="runtime_error", severity="high")
def absurd_allocation(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A list, string or array whose literal size needs 64 GB or more.

    ## Flagged

    ```python
    seen = [False] * 10**12
    ```

    ## Accepted

    ```python
    seen = [False] * 10**6
    ```
    """
    for fact in facts:
        if isinstance(fact, CertainFailure) and fact.form == "allocation":
            yield Fault(fact.message, fact.location, (fact.proof,), fact.hint)
