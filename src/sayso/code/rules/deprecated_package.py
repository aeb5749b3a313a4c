from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import DeprecatedPackage, LocatedPackageFact
from sayso.core.rule import Fault, rule


@rule(type="deprecated_api", severity="medium", method="lookup")
def deprecated_package(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A requirement would install a release that its maintainers have deprecated.

    It is low if a newer release is not deprecated.

    ## Flagged

    ```sh
    npm install example-retired
    ```

    ## Accepted

    ```sh
    npm install example-tides
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(DeprecatedPackage(name, version, message, supported), location):
                yield Fault(
                    f"{name} {version} is deprecated",
                    location,
                    (f"its maintainers say: {message}" if message else "no reason is given",),
                    f"Use {name} {supported}." if supported else "Use a maintained package.",
                    confidence=0.99,
                    severity="low" if supported else None,
                )
