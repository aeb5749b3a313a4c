from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact, Undeclared
from sayso.core.rule import Fault, rule


@rule(type="undeclared_dependency", severity="medium", method="lookup")
def undeclared_dependency(facts: Sequence[Fact]) -> Iterator[Fault]:
    """The code imports a real package that its requirements do not install.

    It is reported only where a manifest or a script's header lists the dependencies. Transitive
    dependencies count as declared.

    ## Flagged

    ```python
    # /// script
    # dependencies = ["example-tides"]
    # ///
    import example_charts
    ```

    ## Accepted

    ```python
    # /// script
    # dependencies = ["example-charts"]
    # ///
    import example_charts
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(Undeclared(name, module, version), location):
                unreached = "no declared package provides it or depends on one that does"
                proof = (f"{name} {version} provides {module}", unreached)
                fix = f"Add {name} to the project's dependencies."
                yield Fault(f"{name} is imported but not declared", location, proof, fix)
