from collections.abc import Iterator, Sequence

from sayso.code.analyses.taint.injections import is_between_quotes
from sayso.code.facts import Fact
from sayso.code.facts.quality import Injection
from sayso.code.rules.quality.injected import injection_faults
from sayso.core.report import Severity
from sayso.core.rule import Fault, rule


def _unproved(fact: Injection) -> Severity:
    if is_between_quotes(fact.before):
        return "high" if fact.channel == "parameter" else "medium"
    return "medium" if fact.channel == "parameter" else "low"


@rule(type="security_vulnerability", severity="critical")
def sql_injection(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Outside input written into SQL that is then run.

    Other variables are reported only where a bound value could be used. A parameter is high between
    quotes, and medium elsewhere.

    ## Flagged

    ```python
    import sqlite3

    name = input("Name: ")
    sqlite3.connect("shop.db").execute(f"SELECT * FROM users WHERE name = '{name}'")
    ```

    ## Accepted

    ```python
    import sqlite3

    name = input("Name: ")
    sqlite3.connect("shop.db").execute("SELECT * FROM users WHERE name = ?", (name,))
    ```
    """
    return injection_faults(
        facts,
        "sql",
        outcome="is written into SQL",
        fix="Put a placeholder in the statement, and pass the value as a parameter.",
        unproved=_unproved,
    )
