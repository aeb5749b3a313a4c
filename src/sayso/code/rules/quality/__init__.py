"""Rules about security, error handling, unfinished work and lint."""

from sayso.core.rule import rules_in

RULES = rules_in(__name__)
