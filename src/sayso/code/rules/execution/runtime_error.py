from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.runs import RunFailure
from sayso.core.rule import Fault, rule


@rule(type="runtime_error", severity="high", method="execution")
def runtime_error(facts: Sequence[Fact]) -> Iterator[Fault]:
    """The code raised an error when it was run.

    It needs `--run`. An error caused by the sandbox's lack of a network, a file or input is
    unknown. One that a static finding predicted confirms that finding.

    ## Flagged

    ```py
    scores = dict(ann=3)
    print(scores["Ann"])
    ```

    ## Accepted

    ```py
    scores = dict(ann=3)
    print(scores["ann"])
    ```
    """
    for fact in facts:
        if isinstance(fact, RunFailure) and fact.kind == "crash":
            yield Fault(fact.message, fact.location, fact.proof, None, 1, subtype=fact.subtype)
