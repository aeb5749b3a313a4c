"""At a stop: checks the agent's final report against its own tool calls."""

from pathlib import Path

from msgspec.structs import replace

from sayso.agents.sources import opened
from sayso.agents.unknowns import UNREAD_RECORD
from sayso.core.errors import InputError
from sayso.core.policy import decision_for_automatic_check
from sayso.core.settings import Settings
from sayso.core.severity import serious_findings
from sayso.engine import audit_log
from sayso.integrations.agent_text import findings_text, headline, unchecked_text
from sayso.integrations.hook import protocol
from sayso.integrations.hook.protocol import Event, Reply, text_at
from sayso.render.coverage import coverage_line

_BLOCK_MESSAGE = (
    "sayso checked your report against your tool calls, and they do not support it. "
    "Do what it claims, or correct the report."
)


def at_stop(event: Event, settings: Settings) -> Reply:
    is_main = event["hook_event_name"] == "Stop"
    if not (log := text_at(event, "transcript_path" if is_main else "agent_transcript_path")):
        raise InputError("the event names no transcript")
    own = replace(settings.agents, last=True, ledger=None, key_file=None)
    # The log is written in the background, and may not contain the report yet.
    last_message = text_at(event, "last_assistant_message")
    with opened(Path(log).expanduser()) as lines:
        report = audit_log(lines, None, None, replace(settings, agents=own), last_message)
    # The log may contain that message too, so drop duplicates.
    found = list({(each.rule, each.location.snippet): each for each in report.findings}.values())
    is_refuted = report.decision in ("human_review_required", "auto_rejected")
    # Block only once. After that, only the user is notified.
    if is_refuted and not event.get("stop_hook_active"):
        return protocol.block(f"{_BLOCK_MESSAGE}\n{findings_text(found, placed=False)}")
    if decision_for_automatic_check(report.decision, settings) == "unverified":
        listed = unchecked_text(report.unchecked, placed=False)
        unchecked = f"{headline(report, report)}\n{listed}\n{coverage_line(report)}"
        if not event.get("stop_hook_active"):
            return protocol.block(f"sayso, on your report: {unchecked}")
    else:
        # Most reports have unknown statements, so mention only a log that could not be read.
        unreadable = [e for e in report.unchecked if e.failed or e.code == UNREAD_RECORD.code]
        unchecked = unchecked_text(unreadable, placed=False)
    if last_message and event.get("stop_hook_active"):  # The blocked report has been replaced.
        found = [each for each in found if each.location.snippet in last_message]
    found = serious_findings(found)
    details = "\n".join(filter(None, (findings_text(found, placed=False), unchecked)))
    whose = "the agent's" if is_main else "a sub-agent's"
    return protocol.notify_user(f"sayso, on {whose} report:\n{details}") if details else {}
