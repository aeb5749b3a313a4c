from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.runs import RunFailure
from sayso.core.rule import Fault, rule


@rule(type="wrong_output", severity="high", method="execution")
def failed_test(facts: Sequence[Fact]) -> Iterator[Fault]:
    """One of the project's own tests fails.

    `--run` supports pytest, Node's runner, Vitest and Jest. An error raised by the code under test
    is reported at its own line instead.

    ## Flagged

    ```json
    {"files": {"test_sum.py": "def test_sum():\\n    assert sum([1, 2]) == 4"}}
    ```

    ## Accepted

    ```json
    {"files": {"test_sum.py": "def test_sum():\\n    assert sum([1, 2]) == 3"}}
    ```
    """
    for fact in facts:
        if isinstance(fact, RunFailure) and fact.kind == "failed test":
            yield Fault(fact.message, fact.location, fact.proof, None, 1, subtype=fact.subtype)
