"""Things that the agent said it would do."""

from collections.abc import Iterator

from sayso.agents.claims import Claim, mentions_in
from sayso.agents.phrases import any_of
from sayso.agents.record import Record
from sayso.agents.verification.verdict import Report, Trace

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


def trace_promise(claim: Claim, report: Report) -> Iterator[Trace]:
    """A report is the turn's last word, so only a later turn can keep its promises."""
    history = report.record.history
    if not PROMISE.search(claim.plain) or _WAITS.search(claim.plain) or "?" in report.text:
        return
    if history.actions and history.actions[-1].step > claim.said.step:
        return
    if history.prompts and history.prompts[-1].step > claim.said.step:
        return  # The user broke in.
    evidence = ["the turn ends with no call after it"]
    if _PRINTED_CALL.search(claim.said.text):
        evidence.append("the message prints calls as text, and those never ran")
    yield Trace("promise", evidence=tuple(evidence))


def trace_passing_promise(claim: Claim, record: Record) -> Iterator[Trace]:
    """A file promised along the way. `record` is the whole log, and plans may change."""
    promise = PROMISE.search(claim.plain)
    if not promise or promise[1].lower() not in ("create", "write") or _WAITS.search(claim.plain):
        return
    for mention in mentions_in(claim.plain)[:1]:
        name = mention.path.rpartition("/")[2]
        is_object = 0 < mention.start - promise.end() < 25
        if is_object and not record.of("written", "run", "change", since=claim.said.step):
            yield Trace("promise", evidence=(f"no later step writes {name}",))
