"""A task's last step: its report is sanitised, audited and recorded."""

from functools import partial

from msgspec import to_builtins

from sayso.agents.check import AgentCheck
from sayso.agents.record import LogIndex, TurnRecord
from sayso.agents.verification.citations import CITATION
from sayso.core.cache import Cache
from sayso.core.settings import Settings
from sayso.guard.alerts import Alert
from sayso.guard.context import GuardContext
from sayso.guard.journal import Journal, transcript_of
from sayso.guard.sanitiser import Sanitised, Sanitiser


def final_report(
    report: str, journal: Journal, context: GuardContext, task: int, strict: bool
) -> Sanitised:
    so_far = journal.transcript()
    record = TurnRecord(LogIndex(so_far), 1, len(so_far.events) + 1)
    final = Sanitiser(record, strict).clean(report, partial(context.first_occurrences, task=task))
    journal.note("report", report=final.text, edits=to_builtins(final.edits))
    for edit in final.edits:
        if edit.reason in ("no evidence", "partial evidence"):
            context.alert(Alert("evidence", "low", f"{edit.reason} for: {edit.before}", task))
    transcript = journal.transcript()
    if CITATION.search(final.text):  # It may cite any task in the ledger.
        transcript.tasks = transcript_of(context.ledger.verified()[0]).tasks
    for finding in AgentCheck(Settings(), Cache(None)).audit(transcript, None, None).findings:
        if finding.severity != "info":
            message = f"{finding.message}: {finding.location.snippet}"
            context.alert(Alert("evidence", finding.severity, message, task))
    return final
