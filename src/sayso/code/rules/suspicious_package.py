from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import LocatedPackageFact, SecurityHolder, Typosquat
from sayso.code.facts.python_packages import Namesake, StandardName
from sayso.core.rule import Fault, rule


@rule(type="suspicious_package", severity="high", method="lookup")
def suspicious_package(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A requirement would install a different project from the one that is meant.

    A typosquat is a little-known project with two of these: an age under 30 days, almost no code, a
    name close to a popular one, a description as a placeholder. The rule also reports installing an
    import name, a standard module, or a name that npm holds for security.

    ## Flagged

    ```sh
    pip install example-squat
    ```

    ## Accepted

    ```sh
    pip install example-tides
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(Typosquat() as squat, location):
                message = f"package {squat.name} looks like a squatted name"
                guess = squat.resembles and f"Did you mean {squat.resembles}?"
                fix = guess or "Find out who publishes it before you install it."
                yield Fault(message, location, tuple(_indicators(squat)), fix, confidence=0.8)
            case LocatedPackageFact(SecurityHolder(name, index, meant), location):
                proof = (f"{index} holds the name for security, and the package has no code",)
                fix = f"Did you mean {meant}?" if meant else f"Remove {name} from the dependencies."
                yield Fault(f"package {name} is an empty placeholder", location, proof, fix, 0.99)
            case LocatedPackageFact(Namesake(name, meant, summary), location):
                about = f", which describes itself as: {summary}" if summary else ""
                message = f"{name} is an import name; the package that provides it is {meant}"
                proof = (f"the name {name} on the index belongs to a different project{about}",)
                yield Fault(message, location, proof, f"Install {meant} instead.")
            case LocatedPackageFact(StandardName(name, python), location):
                message = f"{name} is part of the standard library, not a package to install"
                proof = (f"Python {python} comes with {name}; a project of that name is not it",)
                yield Fault(message, location, proof, f"Remove {name} from the requirements.")


def _indicators(squat: Typosquat) -> Iterator[str]:
    if squat.resembles:
        yield f"its name is nearly that of {squat.resembles}"
    if squat.age_days is not None:
        days = {0: "within the last day", 1: "a day ago"}
        yield f"it first appeared {days.get(squat.age_days, f'{squat.age_days} days ago')}"
    if squat.unpacked_bytes is not None:
        yield f"it holds only {squat.unpacked_bytes} bytes and depends on nothing"
    if squat.confession:
        yield f"it describes itself as: {squat.confession}"
