"""The rules for failures that need no run to be certain."""

from sayso.core.rule import rules_in

RULES = rules_in(__name__)
