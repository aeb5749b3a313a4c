"""The rules about runs. They find nothing without `--run`."""

from sayso.core.rule import rules_in

RULES = rules_in(__name__)
