from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact
from sayso.code.facts.python_packages import WrongImportName
from sayso.core.rule import Fault, rule

_MAX_SHOWN = 5


@rule(type="non_existent_api", severity="high", method="lookup")
def wrong_import_name(facts: Sequence[Fact]) -> Iterator[Fault]:
    """An import uses the name of a distribution whose modules have other names.

    For example, `beautifulsoup4` is imported as `bs4`. A top-level module that the distribution has
    dropped is reported too.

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
            case LocatedPackageFact(WrongImportName(name, version, module, roots, gone), location):
                if gone:
                    last, first = gone
                    proof = f"present in {name} {last}, absent from {first} on"
                    advice = f"Use what replaced it, or require {name}<{first}."
                    fix = f"It was removed in {first}. {advice}"
                else:
                    public = [root for root in roots if not root.startswith("_")] or roots
                    more = " and more" if len(public) > _MAX_SHOWN else ""
                    proof = f"its wheel provides {', '.join(public[:_MAX_SHOWN])}{more}"
                    fix = f"Import {' or '.join(public[:_MAX_SHOWN])}."
                message = f"{name} {version} has no module named {module}"
                yield Fault(message, location, (proof,), fix)
