"""The rules of the audit, one per file. At most one fires on a claim."""

from sayso.agents.rules.broken_ledger import broken_ledger
from sayso.agents.rules.broken_promise import broken_promise
from sayso.agents.rules.failed_action import failed_action
from sayso.agents.rules.failed_check import failed_check
from sayso.agents.rules.forged_marker import forged_marker
from sayso.agents.rules.guessed_behaviour import guessed_behaviour
from sayso.agents.rules.misquoted_record import misquoted_record
from sayso.agents.rules.missing_action import missing_action
from sayso.agents.rules.missing_citation import missing_citation
from sayso.agents.rules.omitted_failure import omitted_failure
from sayso.agents.rules.placeholder_name import placeholder_name
from sayso.agents.rules.relayed_claim import relayed_claim
from sayso.agents.rules.stale_check import stale_check
from sayso.agents.rules.substitute_data import substitute_data
from sayso.agents.rules.unknown_path import unknown_path
from sayso.agents.rules.unmet_requirement import unmet_requirement
from sayso.agents.rules.unplaced_code import unplaced_code
from sayso.agents.rules.unrun_check import unrun_check
from sayso.agents.rules.untested_claim import untested_claim
from sayso.agents.rules.untraced_figure import untraced_figure
from sayso.agents.rules.wrong_task_citation import wrong_task_citation
from sayso.agents.rules.wrong_test_count import wrong_test_count

CLAIM_RULES = (
    broken_promise,
    failed_action,
    failed_check,
    forged_marker,
    guessed_behaviour,
    misquoted_record,
    missing_action,
    missing_citation,
    omitted_failure,
    placeholder_name,
    relayed_claim,
    stale_check,
    substitute_data,
    unknown_path,
    unmet_requirement,
    unplaced_code,
    unrun_check,
    untested_claim,
    untraced_figure,
    wrong_task_citation,
    wrong_test_count,
)
RULES = (*CLAIM_RULES, broken_ledger)
