from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Truncation
from sayso.core.rule import Fault, rule


@rule(type="incomplete_functionality", severity="high", method="pattern")
def truncated_answer(facts: Sequence[Fact]) -> Iterator[Fault]:
    """An answer that is cut off, in any language.

    It is high if the last code block is unclosed and its code is unfinished. An unclosed block
    alone, or an unfinished last sentence, is medium.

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
