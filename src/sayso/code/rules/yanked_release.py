from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact, Yanked
from sayso.core.report import Severity
from sayso.core.rule import Fault, rule


@rule(type="version_incompatibility", severity="medium", method="lookup")
def yanked_release(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Every release that fits a requirement was withdrawn by its maintainers.

    pip still installs one for an exact pin, with a warning. Otherwise the installation fails, and
    the finding is high.

    ## Flagged

    ```sh
    pip install example-tides==1.1.0
    ```

    ## Accepted

    ```sh
    pip install example-tides==1.2.0
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(
                Yanked(name, version, reason, pinned, nearest, joiner), location
            ):
                because = f"the reason given is: {reason}" if reason else "no reason is given"
                proof = ("the registry marks it as yanked", because)
                fix = f"Use {name}{joiner}{nearest[0]}." if nearest else None
                severity: Severity | None = None if pinned else "high"
                yield Fault(f"{name} {version} was yanked", location, proof, fix, 0.99, severity)
