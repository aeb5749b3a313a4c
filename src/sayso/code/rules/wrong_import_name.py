from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact
from sayso.code.facts.python_packages import WrongImportName
from sayso.core.rule import Fault, rule

_SHOWN = 5


@rule(type="non_existent_api", severity="high", method="lookup")
def wrong_import_name(facts: Sequence[Fact]) -> Iterator[Fault]:
    """An import uses the name of a distribution whose modules are called something else.

    What you install and what you import often differ: `beautifulsoup4` is imported as `bs4`.
    The names come from the files in the release's wheel. A top-level module that the
    distribution no longer ships is reported too.

    ## Flagged

    ```python
    import example_soup
    ```

    ## Accepted

    ```python
    # /// script
    # dependencies = ["example-soup"]
    # ///
    import example_broth
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(
                WrongImportName(name, version, module, _, (last, first)), location
            ):
                yield Fault(
                    f"{name} {version} has no module named {module}",
                    location,
                    (f"present in {name} {last}, absent from {first} on",),
                    f"It was removed in {first}. Use what replaced it, or require {name}<{first}.",
                )
            case LocatedPackageFact(WrongImportName(name, version, module, provides), location):
                public = [root for root in provides if not root.startswith("_")] or provides
                more = " and more" if len(public) > _SHOWN else ""
                yield Fault(
                    f"{name} {version} has no module named {module}",
                    location,
                    (f"its wheel provides {', '.join(public[:_SHOWN])}{more}",),
                    f"Import {' or '.join(public[:_SHOWN])}.",
                )
