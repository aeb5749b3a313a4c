"""The rules of the audit, one per file. At most one fires on a claim."""

from sayso.core.rule import rules_in

RULES = rules_in(__name__)
CLAIM_RULES = tuple(each for each in RULES if each.name != "broken-ledger")
