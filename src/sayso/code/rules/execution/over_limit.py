from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.runs import RunFailure
from sayso.core.rule import Fault, rule


@rule(type="runtime_error", severity="high", method="execution")
def over_limit(facts: Sequence[Fact]) -> Iterator[Fault]:
    """The code ran out of time, memory or disk.

    It needs `--run`. The defaults are 5 s, 128 MB beyond the imported libraries, and 64 MB of
    files. A program that had opened a port, or was waiting for input, is unknown.

    ## Flagged

    ```py
    rows = []
    while len(rows) != 5:
        rows += ["x" * len(rows), "y"]
    ```

    ## Accepted

    ```py
    rows = []
    while len(rows) < 5:
        rows += ["x" * len(rows), "y"]
    ```
    """
    for fact in facts:
        if isinstance(fact, RunFailure) and fact.kind == "limit":
            hint = f"If it is meant to need this much, raise {fact.setting}."
            yield Fault(fact.message, fact.location, fact.proof, hint, 0.8, subtype=fact.subtype)
