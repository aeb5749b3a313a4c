from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import AbsentVersion, LocatedPackageFact
from sayso.code.facts.python_packages import WrongPython
from sayso.core.rule import Fault, rule


@rule(type="version_incompatibility", severity="high", method="lookup")
def non_existent_version(facts: Sequence[Fact]) -> Iterator[Fault]:
    """No release fits a requirement, or none that the stated Python can install.

    A lower bound that was never released is fine if a later release meets it. The code is checked
    against the nearest real version.

    ## Flagged

    ```sh
    pip install example-tides==1.7.0
    ```

    ## Accepted

    ```sh
    pip install "example-tides>=1.7.0"
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(
                AbsentVersion(name, specifier, nearest, newest, joiner), location
            ):
                evidence = [f"the newest release is {newest}"]
                if nearest and nearest != (newest,):
                    evidence.append(f"nearest real versions: {', '.join(nearest)}")
                message = f"no release of {name} matches {specifier}"
                fix = f"Use {name}{joiner}{nearest[0] if nearest else newest}."
                yield Fault(message, location, tuple(evidence), fix, confidence=0.99)
            case LocatedPackageFact(WrongPython() as wrong, location):
                obstacle = (
                    f"requires Python {wrong.requires_python}"
                    if wrong.requires_python
                    else f"has no source archive and no wheel for Python {wrong.python}"
                )
                yield Fault(
                    f"{wrong.name}{wrong.specifier} cannot be installed on Python {wrong.python}",
                    location,
                    (f"{wrong.name} {wrong.version} {obstacle}",),
                    f"Use {wrong.name}=={wrong.nearest[0]}, or another version of Python."
                    if wrong.nearest
                    else "Use another version of Python.",
                )
