from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.certain_failures import CertainFailure
from sayso.core.rule import Fault, rule


@rule(type="runtime_error", severity="high")
def endless_loop(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A `while` loop that nothing in its body can end.

    A loop that sleeps, reads or calls other code is not reported.

    ## Flagged

    ```python
    count = 0
    while count < 3:
        print(count)
    ```

    ## Accepted

    ```python
    count = 0
    while count < 3:
        print(count)
        count += 1
    ```
    """
    for fact in facts:
        if isinstance(fact, CertainFailure) and fact.form == "loop":
            yield Fault(fact.message, fact.location, (fact.proof,), fact.hint)
