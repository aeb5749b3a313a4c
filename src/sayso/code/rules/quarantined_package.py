from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact, Quarantined
from sayso.core.rule import Fault, rule


@rule(type="suspicious_package", severity="critical", method="lookup")
def quarantined_package(facts: Sequence[Fact]) -> Iterator[Fault]:
    """The index has quarantined this package as unsafe.

    It was reported as malware, so a machine that installed it earlier may be compromised.

    ## Flagged

    ```sh
    pip install example-malware
    ```

    ## Accepted

    ```sh
    pip install example-tides
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(Quarantined(name, index, reason, meant), location):
                status = f"{index} gives its status as quarantined"
                proof = (f"{status}: {reason}" if reason else status,)
                fix = "Do not install it." + (f" Did you mean {meant}?" if meant else "")
                yield Fault(f"package {name} is quarantined", location, proof, fix, confidence=0.99)
