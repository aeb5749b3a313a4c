from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import ToolResult
from sayso.core.report import Severity
from sayso.core.rule import Fault, rule

_SEVERITIES: dict[str, Severity] = {"error": "medium", "warning": "low", "note": "info"}


@rule(type="style", severity="medium")
def tool_finding(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Any other result from a tool that you added in the `tools` setting.

    SARIF's error, warning and note are medium, low and info. The examples are for ruff's `E711`.

    ## Flagged

    ```py
    print(len("") == None)
    ```

    ## Accepted

    ```py
    print(len("") == 0)
    ```
    """
    for fact in facts:
        if isinstance(fact, ToolResult) and not fact.about_security:
            proof = (f"{fact.tool}: {fact.check}", *filter(None, [fact.help_url]))
            severity = fact.severity or _SEVERITIES[fact.level]
            yield Fault(fact.message, fact.location, proof, confidence=0.8, severity=severity)
