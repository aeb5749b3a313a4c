"""The citation rules, one per file."""

from sayso.core.rule import rules_in

RULES = rules_in(__name__)
