from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import UndefinedName
from sayso.core.rule import Fault, rule


@rule(type="undefined_name", severity="high")
def missing_import(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A module, class or function that is used without its import.

    The name is a standard module, a conventional alias such as `np`, or a public name of a package
    that the code imports.

    ## Flagged

    ```python
    print(math.sqrt(2))
    ```

    ## Accepted

    ```python
    import math

    print(math.sqrt(2))
    ```
    """
    for fact in facts:
        if isinstance(fact, UndefinedName) and fact.missing_import:
            message = f"`{fact.name}` is used but never imported"
            proof = ("no assignment, import or built-in gives it a value here",)
            fix = f"Add `{fact.missing_import}`."
            yield Fault(message, fact.location, proof, fix, edits=fact.edits)
