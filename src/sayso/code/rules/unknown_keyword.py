from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import MissingName
from sayso.core.rule import Fault, rule


@rule(type="incorrect_parameters", severity="high")
def unknown_keyword(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A keyword argument that the function does not take.

    `**kwargs` is followed to where it is used, and must raise an error there. boto3's parameters
    are checked against botocore's service models.

    ## Flagged

    ```python
    names = sorted(["b", "a"], descending=True)
    ```

    ## Accepted

    ```python
    names = sorted(["b", "a"], reverse=True)
    ```
    """
    for fact in facts:
        if isinstance(fact, MissingName) and fact.of_call and not fact.change:
            yield Fault(
                fact.summary,
                fact.location,
                fact.proof,
                fact.hint,
                fact.confidence,
                invented=f"{fact.of_call}({fact.name}=)",
            )
