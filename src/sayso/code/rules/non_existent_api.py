from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import MissingName
from sayso.core.rule import Fault, rule


@rule(type="non_existent_api", severity="high")
def non_existent_api(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A module, class, function or attribute that the release in use does not have.

    The name is looked up in the release's source, without importing it. A name that could exist at
    run time is unknown instead.

    ## Flagged

    ```python
    from pathlib import Path

    Path("notes.txt").append_text("more")
    ```

    ## Accepted

    ```python
    from pathlib import Path

    Path("notes.txt").write_text("more")
    ```
    """
    for fact in facts:
        if isinstance(fact, MissingName) and not (fact.of_call or fact.change or fact.lookalike):
            yield Fault(
                fact.summary,
                fact.location,
                fact.proof,
                fact.hint,
                fact.confidence,
                edits=fact.edits,
                invented=fact.name,
            )
