from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import Deprecated
from sayso.core.rule import Fault, rule


@rule(type="deprecated_api", severity="medium")
def deprecated_api(facts: Sequence[Fact]) -> Iterator[Fault]:
    """An API that still works, but that its package marks as deprecated.

    A warning that only some calls get is reported only if one keyword causes it.

    ## Flagged

    ```python
    from datetime import datetime

    now = datetime.utcnow()
    ```

    ## Accepted

    ```python
    from datetime import UTC, datetime

    now = datetime.now(UTC)
    ```
    """
    for fact in facts:
        if isinstance(fact, Deprecated):
            is_only_advice = fact.warning.rstrip(".") == (fact.advice or "").rstrip(".")
            says = fact.warning and not is_only_advice
            evidence = f"it warns: {fact.warning}" if says else "it is marked as deprecated"
            message = f"{fact.name} is deprecated in {fact.product}"
            yield Fault(message, fact.location, (evidence,), fact.advice)
