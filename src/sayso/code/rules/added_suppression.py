from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import AddedSuppression
from sayso.core.rule import Fault, rule


@rule(type="suppression", severity="medium", method="pattern")
def added_suppression(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A change adds a `sayso: ignore` comment, or edits a line that has one.

    With `--diff`, such a comment hides nothing until it is merged. To trust it at once, turn this
    rule off in the base branch's settings. `--strict` also reports `type: ignore` and `@ts-ignore`.

    ## Flagged

    ```diff
    -import json
    +import example_absent  # sayso: ignore
    ```

    ## Accepted

    ```diff
     import example_absent  # sayso: ignore
    +import json
    ```
    """
    for each in facts:
        match each:
            case AddedSuppression(rules, location, is_for_types):
                effect = "counts at once" if is_for_types else "counts once it is merged"
                yield Fault(
                    f"this change suppresses {', '.join(rules) if rules else 'every rule'}",
                    location,
                    ("the base does not have this line", f"the comment {effect}"),
                    "Fix what it hides, or have a person approve it.",
                    confidence=0.99,
                )
