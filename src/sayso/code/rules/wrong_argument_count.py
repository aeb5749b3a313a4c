from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import BadCall
from sayso.core.rule import Fault, rule


@rule(type="incorrect_parameters", severity="high")
def wrong_argument_count(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A call that leaves out a required argument, or passes too many by position.

    With overloads, none may fit. The types of the arguments are not checked.

    ## Flagged

    ```python
    import shutil

    shutil.copyfile("report.pdf")
    ```

    ## Accepted

    ```python
    import shutil

    shutil.copyfile("report.pdf", "backup.pdf")
    ```
    """
    for fact in facts:
        if isinstance(fact, BadCall):
            message = f"{fact.callee} {fact.problem}"
            yield Fault(message, fact.location, fact.proof, fact.hint, edits=fact.edits)
