from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.packages import AbsentPackage, LocatedPackageFact, Unpublished
from sayso.core.rule import Fault, rule


@rule(type="non_existent_package", severity="critical", method="lookup")
def non_existent_package(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A requirement or an import names a package that the index does not have.

    Anyone can register an invented name and have their code installed. The finding needs proof that
    the index is serving other projects. Private packages, optional imports, your own modules and a
    project's undeclared imports are never looked up.

    ## Flagged

    ```sh
    pip install example-absent
    ```

    ## Accepted

    ```sh
    pip install example-tides
    ```
    """
    for each in facts:
        match each:
            case LocatedPackageFact(AbsentPackage() as absent, location):
                name = absent.name
                if absent.registered:
                    evidence = [f"{absent.index} lists {name} with no release to install"]
                else:
                    evidence = [f"{absent.index} serves other projects, but none named {name}"]
                if absent.module:
                    evidence.append(f"no declared or known distribution provides {absent.module}")
                if name == "python":
                    fix = "Python is not a package: state its version in `requires-python`."
                elif absent.meant:
                    fix = f"Did you mean {absent.meant}?"
                elif absent.module:
                    fix = "Use a real package. If the module is your own, check it with this code."
                else:
                    fix = "Use a real package. If this one is private, name the index that has it."
                message = f"package {name} does not exist"
                confidence = 0.9 if absent.module else 0.99
                yield Fault(message, location, tuple(evidence), fix, confidence, invented=name)
            case LocatedPackageFact(Unpublished(name, index, when), location):
                proof = (f"{index} says that it was unpublished" + (f" on {when}" if when else ""),)
                fix = "Use another package: anyone may take this name."
                yield Fault(f"package {name} does not exist any more", location, proof, fix, 0.99)
