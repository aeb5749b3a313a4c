from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact, UnresolvedImport
from sayso.core.rule import Fault, rule


@rule(type="non_existent_package", severity="high")
def unresolved_import(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A project imports a name that is neither one of its modules nor declared.

    The name may be private, so no registry is asked about it. Well-known names are looked up
    instead, as are the imports of answers and of files with no manifest.

    ## Flagged

    ```json
    {"files": {"requirements.txt": "example-tides", "main.py": "import acme_payroll"}}
    ```

    ## Accepted

    ```json
    {"files": {"requirements.txt": "example-tides", "main.py": "import example_tides"}}
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(UnresolvedImport(name, meant), location):
                message = f"{name} is neither a module of this project nor declared"
                proof = ("no declared package provides it or depends on one that does",)
                guess = f"Did you mean {meant}? " if meant else ""
                fix = f"{guess}If {name} is real, declare its package."
                yield Fault(message, location, proof, fix)
