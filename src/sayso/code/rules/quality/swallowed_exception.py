from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Swallowed
from sayso.core.rule import Fault, rule


@rule(type="missing_error_handling", severity="low")
def swallowed_exception(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A handler that catches every error and does nothing with it.

    One that gives its reason in a comment, or guards only a clean-up, is not reported.

    ## Flagged

    ```python
    def save(store, order):
        try:
            store.write(order)
        except Exception:
            pass
    ```

    ## Accepted

    ```python
    def save(store, order):
        try:
            store.write(order)
        except OSError as error:
            print("Not saved:", error)
    ```
    """
    for fact in facts:
        if isinstance(fact, Swallowed):
            proof = ("the program goes on as if the work had succeeded",)
            fix = "Catch only the errors that you expect, or report the error."
            yield Fault("every error is caught and dropped", fact.location, proof, fix, 0.9)
