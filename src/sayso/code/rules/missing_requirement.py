from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.criteria import UnmetCriterion
from sayso.core.rule import Fault, rule


@rule(type="incomplete_functionality", severity="high", method="pattern")
def missing_requirement(facts: Sequence[Fact]) -> Iterator[Fault]:
    """An acceptance criterion that the code does not meet.

    It is high if the criterion's test fails, or if it names something absent or a stub. It is
    medium if the code lacks the usual constructs for it.

    ## Flagged

    ```json
    {"files": {"main.py": "def half(n):\\n    return n / 2"},
     "criteria": ["Provide a function `double`"]}
    ```

    ## Accepted

    ```json
    {"files": {"main.py": "def double(n):\\n    return n * 2"},
     "criteria": ["Provide a function `double`"]}
    ```
    """
    for fact in facts:
        if isinstance(fact, UnmetCriterion):
            yield Fault(
                f"a requirement is not met: {fact.criterion}",
                fact.location,
                (fact.reason,),
                confidence=0.9 if fact.certain else 0.6,
                severity="high" if fact.certain else "medium",
            )
