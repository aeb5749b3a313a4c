from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Truncation
from sayso.core.rule import Fault, rule


@rule(type="incomplete_functionality", severity="high", method="pattern")
def truncated_answer(facts: Sequence[Fact]) -> Iterator[Fault]:
    """An answer that breaks off, in any language.

    It is high when the last code block is never closed and its code is unfinished. An open block
    whose code could be whole, or a last sentence that breaks off, is medium.

    ## Flagged

    ````markdown
    ```py
    print(sorted([3, 1,
    ````

    ## Accepted

    ````markdown
    ```py
    print(sorted([3, 1, 2]))
    ```
    ````
    """
    for fact in facts:
        if isinstance(fact, Truncation):
            yield Fault(
                "the answer is cut off" if fact.certain else "the answer may be cut off",
                fact.location,
                fact.signs,
                "Raise the limit on tokens, or ask the model to go on.",
                0.95 if fact.certain else 0.6,
                "high" if fact.certain else "medium",
            )
