"""The parts of a log that keep it from being approved, because they could not be read."""

import re
from collections.abc import Iterator

from sayso.agents import unknowns
from sayso.agents.events import AgentMessage, LoggedCall, Transcript, UnreadPart

_CALL_AS_TEXT = re.compile(
    r"^<(\w+)[^<>\n]{0,80}>\s*(?:<\w[^<>\n]{0,80}>|\{)|^Action(?: Input)?: \S", re.MULTILINE
)


def unread_parts(transcript: Transcript) -> Iterator[UnreadPart]:
    yield from transcript.unread
    events, turns = transcript.events, list(transcript.turns())
    if not any(isinstance(event, LoggedCall) for event in events):
        # Some agents write their calls into their messages, and get the results as prompts.
        spoken = (event for event in events[:-1] if isinstance(event, AgentMessage))
        if found := next((each for each in spoken if _CALL_AS_TEXT.search(each.text)), None):
            yield UnreadPart("calls that are written as text", unknowns.UNREAD_RECORD, found.origin)
    if not turns or not turns[-1].report:
        yield UnreadPart("the last turn", unknowns.NO_REPORT, transcript.end)
