from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.rules.quality.injected import injection_faults
from sayso.core.rule import Fault, rule


@rule(type="security_vulnerability", severity="critical")
def unsafe_deserialisation(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Outside input that is loaded by a format which can run code, such as pickle.

    A parameter is medium. Anything else, such as a file, is low.

    ## Flagged

    ```python
    import pickle
    import sys

    job = pickle.loads(sys.stdin.buffer.read())
    ```

    ## Accepted

    ```python
    import json
    import sys

    try:
        job = json.loads(sys.stdin.buffer.read())
    except ValueError:
        sys.exit("The job is not JSON.")
    ```
    """
    return injection_faults(
        facts,
        "objects",
        outcome="is loaded by a format that can run code",
        fix="Use JSON, or yaml.safe_load, unless you wrote the data yourself.",
        unproved=lambda fact: "medium" if fact.channel == "parameter" else "low",
    )
