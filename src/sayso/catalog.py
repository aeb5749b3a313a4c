"""Every rule, and every reason for an unknown claim, by name."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from sayso.core.claims import Unknown
from sayso.core.errors import InputError
from sayso.core.rule import Rule
from sayso.core.spelling import did_you_mean

_UNKNOWN_MODULES = {
    "Any subject": "core.unknowns",
    "Code": "code.unknowns",
    "Exemptions in Python": "code.languages.python.exemptions",
    "Exemptions in JavaScript and TypeScript": "code.languages.javascript.exemptions",
    "Prose": "grounding.unknowns",
    "References": "citations.unknowns",
    "Agents": "agents.unknowns",
    "The hook": "integrations.unknowns",
    "The proxy": "server.unknowns",
}


@cache
def rules_by_subject() -> dict[str, Sequence[Rule[Any]]]:
    """Return the rules of each subject, by the name of its section in a report."""
    from sayso.agents.rules import RULES as agent_rules
    from sayso.citations.rules import RULES as citation_rules
    from sayso.code.rules import RULES as code_rules
    from sayso.grounding.rules import RULES as grounding_rules

    return {
        "code": code_rules,
        "grounding": grounding_rules,
        "citations": citation_rules,
        "agent": agent_rules,
    }


@cache
def all_rules() -> dict[str, Rule[Any]]:
    rules = (rule for own in rules_by_subject().values() for rule in own)
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}


def find_rule(name: str) -> Rule[Any]:
    rules = all_rules()
    if name not in rules:
        raise InputError(f"there is no rule `{name}`{did_you_mean(name, rules)}")
    return rules[name]


@cache
def unknowns_by_topic() -> dict[str, list[Unknown]]:
    modules = {
        topic: import_module(f"sayso.{module_name}")
        for topic, module_name in _UNKNOWN_MODULES.items()
    }
    return {
        topic: [each for each in vars(module).values() if isinstance(each, Unknown)]
        for topic, module in modules.items()
    }


@cache
def all_unknowns() -> dict[str, Unknown]:
    """Return every reason for an unknown claim, by its code."""
    return {each.code: each for own in unknowns_by_topic().values() for each in own}
