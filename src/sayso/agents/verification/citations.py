"""`[Task #3]` citations, and evidence markers."""

import re
from collections.abc import Callable, Iterator

from sayso.agents.actions import ToolUse, same_file
from sayso.agents.claims import AgentClaim
from sayso.agents.markers import EvidenceMarker, on_one_line
from sayso.agents.record import TurnRecord
from sayso.agents.verification.verdict import LogVerdict, backed, unshown
from sayso.core.wording import count

CITATION = re.compile(r" ?\[(?:Task|Zadanie) #(\d{1,6})\](?!:)", re.IGNORECASE)

Supports = Callable[[str, str], bool | None]
"""Whether a text supports a sentence, or None if that is unknown."""

_KINDS = {"write": "written", "read": "read", "command": "shell"}


def verify_citations(
    claim: AgentClaim, record: TurnRecord, supports: Supports
) -> Iterator[LogVerdict]:
    numbers = [int(number) for number in CITATION.findall(claim.text)]
    sentence = CITATION.sub("", claim.plain).strip(" :")
    tasks = _tasks(record) if numbers and sentence else None
    if tasks is None:
        return
    if unknown := [number for number in numbers if number not in tasks]:
        known = f"the log has {count(len(tasks), 'numbered task')}"
        yield unshown("task citation", f"there is no task #{unknown[0]}", known)
        return
    # A report that is part of the task it cites is no evidence for itself.
    text = "\n".join(tasks[number] for number in numbers).replace(claim.text, "")
    is_supported = bool(text.strip()) and supports(text, sentence)
    if is_supported is not False:
        evidence = (f"task #{numbers[0]} says so",)
        yield LogVerdict(None, evidence=evidence, is_conclusive=bool(is_supported))
    else:
        why = f"it says: {on_one_line(text[:400])[:200] or 'nothing'}"
        yield unshown("task citation", f"task #{numbers[0]} does not say this", why, False)


def _tasks(record: TurnRecord) -> dict[int, str]:
    """Each task's output. If the log does not number its tasks, they are its sub-agents."""
    delegated = enumerate(record.of("delegate"), 1)
    return record.history.transcript.tasks or {n: action.call.output for n, action in delegated}


def verify_marker(marker: EvidenceMarker, record: TurnRecord) -> LogVerdict:
    subject = f"the {marker.kind} marker for {marker.subject}"
    groups = [_KINDS[marker.kind]] if marker.kind in _KINDS else ["service", "read", "write"]
    steps = [action for action in record.of(*groups) if _is_about(marker, action)]
    if not steps:
        return unshown("marker", subject, "no such step is recorded")
    differences = [_difference(marker, action) for action in steps]
    if None in differences:
        return backed(steps[differences.index(None)])
    return LogVerdict("marker", steps[-1].step, subject, (f"{steps[-1].label}: {differences[-1]}",))


def _is_about(marker: EvidenceMarker, action: ToolUse) -> bool:
    if marker.kind == "command":
        return on_one_line(action.script) == on_one_line(marker.subject)
    if marker.kind == "mcp":
        tool = action.call.tool
        return tool == marker.subject or tool.endswith(f"__{marker.subject}")
    return any(same_file(marker.subject, path) for path in action.written or [action.path])


def _difference(marker: EvidenceMarker, action: ToolUse) -> str | None:
    call = action.call
    if marker.kind != "command" and call.error:
        return "it failed"
    if marker.exit_code is not None and call.exit_code not in (None, marker.exit_code):
        return f"its exit status was {call.exit_code}"
    claimed = (marker.digest or "").rpartition(":")[2].rstrip(".…").lower()
    if call.digest and not call.digest.rpartition(":")[2].startswith(claimed):
        return f"its hash is {call.digest}"
    for name in ("Bytes Written", "Timestamp", "Duration", "Input", "Lines"):
        said = marker.lines if name == "Lines" else marker.fields.get(name)
        if said and call.marked.get(name, said) != said:
            return f"it has {name}: {call.marked[name]}"
    return None
