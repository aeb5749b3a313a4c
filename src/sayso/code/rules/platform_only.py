from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import PlatformOnly
from sayso.core.rule import Fault, rule


@rule(type="portability", severity="low")
def platform_only(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A standard name that some operating system lacks, used without a test of the platform.

    ## Flagged

    ```python
    import os

    os.startfile("report.pdf")
    ```

    ## Accepted

    ```python
    import os
    import sys

    if sys.platform == "win32":
        os.startfile("report.pdf")
    ```
    """
    for fact in facts:
        if isinstance(fact, PlatformOnly):
            platforms = " and ".join(fact.platforms)
            proof = (f"the standard library defines it for {platforms}, and for no other system",)
            fix = "Test for the platform first, or use a portable call."
            yield Fault(f"{fact.name} exists only on {platforms}", fact.location, proof, fix, 0.99)
