from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import MissingName, UndefinedName
from sayso.core.rule import Fault, rule


@rule(type="similar_but_wrong_api", severity="high")
def foreign_api(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A name that is real, but in another library or language.

    The finding says where the name comes from, such as Flask's response in place of that of
    Requests.

    ## Flagged

    ```python
    import json

    settings = json.parse("{}")
    ```

    ## Accepted

    ```python
    import json

    settings = json.loads("{}")
    ```
    """
    for fact in facts:
        if isinstance(fact, MissingName) and fact.lookalike:
            yield Fault(
                f"{fact.summary}; it belongs to {fact.lookalike.home}",
                fact.location,
                fact.proof,
                fact.lookalike.equivalent or fact.hint,
                fact.confidence,
                edits=fact.edits,
                invented=fact.name,
            )
        elif isinstance(fact, UndefinedName) and fact.lookalike:
            message = f"`{fact.name}` is not defined; it belongs to {fact.lookalike.home}"
            proof = ("nothing in the code, and no built-in, has this name",)
            yield Fault(message, fact.location, proof, fact.lookalike.equivalent, edits=fact.edits)
