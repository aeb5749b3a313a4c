"""The rules' manual, made from their docstrings."""

from collections.abc import Iterable
from typing import Any

from sayso.core.rule import Rule


def rule_page(rule: Rule[Any]) -> str:
    """Return one rule's page, in Markdown."""
    summary, _, rest = rule.docs.partition("\n")
    facts = f"Type `{rule.type}`, {rule.severity} by default."
    return f"# {rule.name}\n\n{summary} {facts}\n{rest}"


def rule_table(rules: Iterable[Rule[Any]]) -> str:
    rows = [(rule.name, rule.severity, rule.summary) for rule in rules]
    width = max(len(name) for name, _, _ in rows)
    return "\n".join(f"{name:{width}}  {severity:8}  {summary}" for name, severity, summary in rows)
