from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import CalledModule
from sayso.core.rule import Fault, rule


@rule(type="non_existent_api", severity="high")
def module_called(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A module that is called as if it were the function or class inside it.

    ## Flagged

    ```python
    import pprint

    pprint({"a": 1})
    ```

    ## Accepted

    ```python
    from pprint import pprint

    pprint({"a": 1})
    ```
    """
    for fact in facts:
        if isinstance(fact, CalledModule):
            message = f"`{fact.module}` is a module, and cannot be called"
            proof = (f"in {fact.product} that name is the module itself",)
            fix = fact.meant and f"Use `from {fact.module} import {fact.meant}`."
            yield Fault(message, fact.location, proof, fact.repair or fix, 0.99, edits=fact.edits)
