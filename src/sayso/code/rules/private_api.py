from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import PrivateUse
from sayso.core.rule import Fault, rule


@rule(type="private_api", severity="low")
def private_api(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A member or module that its package marks as private, and may change in any release.

    A subclass may use what it inherits.

    ## Flagged

    ```python
    import example_tides

    print(example_tides._TABLE)
    ```

    ## Accepted

    ```python
    import example_tides

    print(example_tides.height("Hull"))
    ```
    """
    for fact in facts:
        if isinstance(fact, PrivateUse):
            message = f"{fact.name} is private to {fact.product}"
            proof = ("its name, or its module's, starts with an underscore",)
            yield Fault(message, fact.location, proof, "Use the package's public interface.", 0.9)
