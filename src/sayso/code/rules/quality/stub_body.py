from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Stub
from sayso.core.rule import Fault, rule


@rule(type="incomplete_functionality", severity="high")
def stub_body(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A function that was never written.

    It is high when a comment or an error message admits it, and medium when the body is merely
    empty or an answer invites its reader to fill it in. Abstract methods, protocols, overloads,
    hooks and callbacks are not reported.

    ## Flagged

    ```python
    def total(prices):
        # TODO: implement
        return 0
    ```

    ## Accepted

    ```python
    def total(prices):
        return sum(prices)
    ```
    """
    fix = "Write the body, or remove the function."
    for fact in facts:
        if isinstance(fact, Stub):
            message = f"`{fact.name}` is not implemented"
            if fact.admission:
                said = " ".join(fact.admission.split())[:100]
                proof = (f"it does no work, and says: {said}",)
                yield Fault(
                    message, fact.location, proof, fix, 0.9, "medium" if fact.is_example else "high"
                )
            else:
                yield Fault(message, fact.location, ("it does no work",), fix, 0.6, "medium")
