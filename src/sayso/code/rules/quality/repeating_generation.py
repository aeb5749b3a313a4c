from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Repetition
from sayso.core.rule import Fault, rule


@rule(type="incomplete_functionality", severity="high", method="pattern")
def repeating_generation(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A generation that repeats itself, in any language.

    It is high if a line, a group of lines or a phrase repeats to the end of the text, and medium
    for a long run in the middle of an answer.

    ## Flagged

    ```python
    total = 0
    total = total + 1
    print(total)
    total = total + 1
    print(total)
    total = total + 1
    print(total)
    total = total + 1
    print(total)
    total = total + 1
    print(total)
    ```

    ## Accepted

    ```python
    total = 0
    for _ in range(5):
        total = total + 1
        print(total)
    ```
    """
    for fact in facts:
        if isinstance(fact, Repetition):
            extent = ", up to the end" if fact.to_the_end else ""
            yield Fault(
                "the text repeats itself",
                fact.location,
                (f"it has {fact.unit} {fact.times} times in a row{extent}",),
                "Generate it again.",
                0.95 if fact.to_the_end else 0.6,
                "high" if fact.to_the_end else "medium",
            )
