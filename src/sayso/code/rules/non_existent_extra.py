from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact
from sayso.code.facts.python_packages import AbsentExtra
from sayso.core.rule import Fault, rule


@rule(type="non_existent_extra", severity="medium", method="lookup")
def non_existent_extra(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A requirement asks for an extra that the release does not offer.

    Installers only warn, so the extra's packages are missing when the code runs.

    ## Flagged

    ```sh
    pip install "example-tides[plotting]"
    ```

    ## Accepted

    ```sh
    pip install "example-tides[plot]"
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(AbsentExtra(name, version, extra, extras), location):
                from difflib import get_close_matches

                close = get_close_matches(extra, extras, n=1)
                yield Fault(
                    f"{name} {version} has no extra named {extra}",
                    location,
                    (f"its extras are {', '.join(extras)}" if extras else "it has no extras",),
                    f"Did you mean {name}[{close[0]}]?" if close else f"Remove the extra {extra}.",
                    confidence=0.99,
                )
