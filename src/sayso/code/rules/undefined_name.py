from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import UndefinedName
from sayso.core.rule import Fault, rule


@rule(type="undefined_name", severity="high")
def undefined_name(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A name that is used and never defined.

    In an answer it is low, since a snippet may use the user's own variables. A placeholder, or a
    name in the prompt, is not reported.

    ## Flagged

    ```python
    total = 3
    print(totl)
    ```

    ## Accepted

    ```python
    total = 3
    print(total)
    ```
    """
    for fact in facts:
        if isinstance(fact, UndefinedName) and not (fact.missing_import or fact.lookalike):
            message = f"`{fact.name}` is not defined"
            if fact.in_answer:
                proof = ("no block of the answer defines it; it may be the user's own",)
                yield Fault(message, fact.location, proof, fact.hint, 0.5, "low")
            else:
                proof = ("no assignment, import or built-in gives it a value here",)
                yield Fault(message, fact.location, proof, fact.hint, 0.99)
