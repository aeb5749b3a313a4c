from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Unhandled
from sayso.core.rule import Fault, rule


@rule(type="missing_error_handling", severity="low")
def unhandled_failure(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Parsing, reading a file or a request, with nothing to handle its failure.

    It is reported if the error would reach the top of the program or of a request's handler, or if
    the file handles no errors. A file gets one finding of each kind.

    ## Flagged

    ```python
    def ask_age():
        return int(input("Age: "))
    ```

    ## Accepted

    ```python
    def ask_age():
        try:
            return int(input("Age: "))
        except ValueError:
            return None
    ```
    """
    for fact in facts:
        if isinstance(fact, Unhandled):
            message = f"{fact.operation} can fail here, and nothing handles it"
            proof = (f"no handler in this file covers {fact.call}",)
            yield Fault(message, fact.location, proof, "Catch the error, and say what failed.", 0.7)
