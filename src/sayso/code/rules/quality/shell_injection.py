from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.rules.quality.injected import injection_faults
from sayso.core.rule import Fault, rule


@rule(type="security_vulnerability", severity="critical")
def shell_injection(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Outside input in a command that a shell runs.

    A parameter that is written into the command is medium. A command that is passed whole, and
    other computed values, are low.

    ## Flagged

    ```python
    import os

    os.system("ping -c 1 " + input("Host: "))
    ```

    ## Accepted

    ```python
    import subprocess

    subprocess.run(["ping", "-c", "1", "--", input("Host: ")])
    ```
    """
    return injection_faults(
        facts,
        "shell",
        outcome="is part of a shell command",
        fix="Pass the program and its arguments as a list, with no shell.",
        unproved=lambda fact: "medium" if fact.channel == "parameter" and fact.before else "low",
    )
