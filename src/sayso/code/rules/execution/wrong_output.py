from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.runs import RunFailure
from sayso.core.rule import Fault, rule


@rule(type="wrong_output", severity="high", method="execution")
def wrong_output(facts: Sequence[Fact]) -> Iterator[Fault]:
    """The code gave the wrong answer to one of the case's `tests`.

    It needs `--run`. A test gives standard input and output, or a function's arguments and result.

    ## Flagged

    ```json
    {"files": {"main.py": "def double(n):\\n    return n * n"},
     "tests": [{"input": [3], "expected_output": 6}]}
    ```

    ## Accepted

    ```json
    {"files": {"main.py": "def double(n):\\n    return n + n"},
     "tests": [{"input": [3], "expected_output": 6}]}
    ```
    """
    for fact in facts:
        if isinstance(fact, RunFailure) and fact.kind == "wrong output":
            yield Fault(fact.message, fact.location, fact.proof, None, 1, subtype=fact.subtype)
