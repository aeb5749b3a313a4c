"""The grounding rules, one per file. At most one fires on a claim."""

from sayso.core.rule import rules_in

RULES = rules_in(__name__)
