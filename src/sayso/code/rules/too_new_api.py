from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import MissingName
from sayso.core.rule import Fault, rule


@rule(type="version_incompatibility", severity="high")
def too_new_api(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A name or keyword that arrived after the release in use.

    The release comes from the project's pins and its Python version.

    ## Flagged

    ```python
    # /// script
    # requires-python = "==3.11.*"
    # ///
    from itertools import batched
    ```

    ## Accepted

    ```python
    # /// script
    # requires-python = ">=3.12"
    # ///
    from itertools import batched
    ```
    """
    for fact in facts:
        if isinstance(fact, MissingName) and (change := fact.change) and change.kind == "added":
            version = f"{change.product} {change.series or change.present_in}"
            evidence = (f"{'added' if change.series else 'present'} in {version}", *fact.proof)
            fix = f"Require {version} or later."
            yield Fault(fact.summary, fact.location, evidence, fix, fact.confidence)
