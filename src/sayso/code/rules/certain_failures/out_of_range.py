from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.certain_failures import CertainFailure
from sayso.core.rule import Fault, rule


@rule(type="runtime_error", severity="high")
def out_of_range(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A literal index or key that a literal list, tuple, string or dict does not have.

    It is not reported if the program could change the collection or test it first.

    ## Flagged

    ```python
    sizes = [2, 4, 8]
    print(sizes[3])
    ```

    ## Accepted

    ```python
    sizes = [2, 4, 8]
    print(sizes[2])
    ```
    """
    for fact in facts:
        if isinstance(fact, CertainFailure) and fact.form == "index":
            yield Fault(fact.message, fact.location, (fact.proof,), fact.hint)
