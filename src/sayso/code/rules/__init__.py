"""The code rules, one to a file. Each turns the facts of its kind into findings."""

from sayso.core.rule import rules_in

RULES = rules_in(__name__)
