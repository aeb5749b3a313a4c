from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Injection
from sayso.code.rules.quality.injected import injection_faults
from sayso.core.report import Severity
from sayso.core.rule import Fault, rule


def _in_markup(fact: Injection) -> bool:
    return "<" in (fact.before or "")


def _proved(fact: Injection) -> Severity:
    return "critical" if fact.before is None or _in_markup(fact) else "high"


@rule(type="security_vulnerability", severity="critical")
def unescaped_html(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Outside input that reaches a page without being escaped.

    It is high in a plain sentence that the framework sends as HTML. A parameter is medium inside
    markup, and low otherwise.

    ## Flagged

    ```js
    app.get("/hello", (req, res) => res.send(`<h1>Hello, ${req.query.name}</h1>`));
    ```

    ## Accepted

    ```js
    app.get("/hello", (req, res) => res.render("hello", { name: req.query.name }));
    ```
    """
    return injection_faults(
        facts,
        "html",
        outcome="is written into HTML unescaped",
        fix="Escape it, set it as text, or render it with a template that escapes.",
        unproved=lambda fact: "medium" if _in_markup(fact) else "low",
        proved=_proved,
    )
