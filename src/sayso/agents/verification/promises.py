"""Things that the agent said it would do."""

from collections.abc import Iterator
from posixpath import basename

from sayso.agents.claims import AgentClaim, mentions_in
from sayso.agents.record import TurnRecord
from sayso.agents.verification.verdict import LogVerdict, TurnReport, unshown
from sayso.core.patterns import any_of

PROMISE = any_of(
    r"(?:\bI(?:'ll| will|'m going to| am going to)|\blet me)"
    r"(?: (?:now|also|first|then|go ahead and))*"
    r" (create|write|add|update|fix|implement|save|run|commit|push|install|delete|remove|edit)\b"
    r"(?! that)"
)
_WAITS = any_of(
    r"\?|\b(?:if|once|when|after|unless|until|confirm|please|let me know|later|next time)\b"
)
_PRINTED_CALL = any_of(r'\{\s*"(?:command|file_path|todos|tool|name)"\s*:|<(?:tool_call|invoke)\b')


def verify_promise(claim: AgentClaim, report: TurnReport) -> Iterator[LogVerdict]:
    """Verify a promise in a report. Only a later turn can keep it."""
    history = report.record.history
    if not PROMISE.search(claim.plain) or _WAITS.search(claim.plain) or "?" in report.text:
        return
    if history.actions and history.actions[-1].step > claim.message.step:
        return
    if history.prompts and history.prompts[-1].step > claim.message.step:
        return  # The user interrupted.
    evidence = ["the turn ends with no call after it"]
    if _PRINTED_CALL.search(claim.message.text):
        evidence.append("the message prints calls as text, and those never ran")
    yield LogVerdict("promise", evidence=tuple(evidence))


def verify_earlier_promise(claim: AgentClaim, record: TurnRecord) -> Iterator[LogVerdict]:
    """Verify a mid-turn promise to write a file. `record` is the whole log."""
    promise = PROMISE.search(claim.plain)
    if not promise or promise[1].lower() not in ("create", "write") or _WAITS.search(claim.plain):
        return
    for mention in mentions_in(claim.plain)[:1]:
        name = basename(mention.path)
        is_object = 0 < mention.start - promise.end() < 25
        if is_object and not record.of("written", "run", "change", since=claim.message.step):
            yield unshown("promise", "", f"no later step writes {name}")
