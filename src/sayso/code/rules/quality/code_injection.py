from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.rules.quality.injected import injection_faults
from sayso.core.rule import Fault, rule


@rule(type="security_vulnerability", severity="critical")
def code_injection(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Outside input that is run as code, by `eval`, `exec`, `new Function` or a template engine.

    A parameter of unknown origin is medium, or low if the call is given a namespace. Any other
    computed value is low.

    ## Flagged

    ```python
    print(eval(input("Sum: ")))
    ```

    ## Accepted

    ```python
    import ast

    try:
        print(ast.literal_eval(input("List: ")))
    except (ValueError, SyntaxError):
        print("That is not a list.")
    ```
    """
    return injection_faults(
        facts,
        "code",
        outcome="is run as code",
        fix="Parse it as data (ast.literal_eval, JSON), or pass it to the template as a variable.",
        unproved=lambda fact: (
            "medium" if fact.channel == "parameter" and not fact.has_namespace else "low"
        ),
    )
