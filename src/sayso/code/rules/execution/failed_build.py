from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.runs import RunFailure
from sayso.core.rule import Fault, rule


@rule(type="runtime_error", severity="high", method="execution")
def failed_build(facts: Sequence[Fact]) -> Iterator[Fault]:
    """The project does not build.

    `--run` builds a pyproject's wheel, or runs the `build` script of a package.json. A build that
    lacks git, a compiler or a file is unknown.

    ## Flagged

    ```json
    {"files": {"package.json": "{\\"scripts\\": {\\"build\\": \\"node make.js\\"}}",
               "make.js": "process.exit(1)"}}
    ```

    ## Accepted

    ```json
    {"files": {"package.json": "{\\"scripts\\": {\\"build\\": \\"node make.js\\"}}",
               "make.js": "process.exit(0)"}}
    ```
    """
    for fact in facts:
        if isinstance(fact, RunFailure) and fact.kind == "failed build":
            yield Fault(fact.message, fact.location, fact.proof, None, 1, subtype=fact.subtype)
