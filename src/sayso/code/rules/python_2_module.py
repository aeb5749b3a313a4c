from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact
from sayso.code.facts.python_packages import Python2Module
from sayso.core.rule import Fault, rule


@rule(type="version_incompatibility", severity="high")
def python_2_module(facts: Sequence[Fact]) -> Iterator[Fault]:
    """The code imports a standard module that only Python 2 had.

    A project of the same name on the index is not that module.

    ## Flagged

    ```python
    import urllib2
    ```

    ## Accepted

    ```python
    import urllib.request
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(Python2Module(name, successor), location):
                proof = (f"{name} was in the standard library of Python 2, and removed in 3.0",)
                fix = f"Use {successor}." if successor else None
                yield Fault(f"module {name} does not exist in Python 3", location, proof, fix)
