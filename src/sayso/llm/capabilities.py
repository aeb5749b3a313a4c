"""What a model supports: guessed from its name, then corrected from its server's errors."""

import re

from msgspec import Struct
from msgspec.structs import replace

from sayso.llm.interface import Message, ModelRequest
from sayso.llm.wire_formats.interface import WireRequest

REASONING_TOKENS = 25_000
"""Tokens. Providers count reasoning against the limit, and charge only for what is used."""

_OPENAI_REASONERS = re.compile(r"(^|[/:])(o\d+\b|gpt-([5-9]|[12]\d)\b(?!.*-chat)|codex-)")
_OTHER_REASONERS = re.compile(
    r"gemini-(2\.5|[3-9]|(flash|pro)-latest)|gpt-oss|magistral|qwq|-r1\b|reason|thinking"
    r"|claude-([a-z]+-[5-9]\b|mythos)"
)
_WITHOUT_SYSTEM = re.compile(r"(^|/)o1-(mini|preview)")
# Claude takes none after 4.6. Hosts add dates and revisions to a name, and some write `4.5`.
_WITHOUT_TEMPERATURE = re.compile(r"claude-(?!3|[a-z]+-4\b(?![-.]([7-9]|\d\d)\b))")

_UNSUPPORTED = re.compile(
    r"unsupported|not support|n't support|deprecated|not enabled|not allowed|not permitted"
    r"|unknown|unrecogni[sz]ed|unexpected|only the default|extra_forbidden"
)
_LIMIT = re.compile(r"max_?(completion_|output_?|new_)?tokens|in the completion|output tokens")
_EXCEEDED = re.compile(r"too large|at most|maximum|less than|exceed|range|must be <")


class Capabilities(Struct, frozen=True, kw_only=True):
    temperature: bool = True
    logprobs: bool = True
    system_role: bool = True
    limit_name: str = "max_tokens"
    reasoning_tokens: int | None = None
    """Extra tokens for reasoning. None for a model that is not known to reason."""


def guess_capabilities(model: str) -> Capabilities:
    name = model.lower()
    if _OPENAI_REASONERS.search(name):
        return Capabilities(
            temperature=False,
            logprobs=False,
            system_role=not _WITHOUT_SYSTEM.search(name),
            limit_name="max_completion_tokens",
            reasoning_tokens=REASONING_TOKENS,
        )
    return Capabilities(
        temperature=not _WITHOUT_TEMPERATURE.search(name),
        reasoning_tokens=REASONING_TOKENS if _OTHER_REASONERS.search(name) else None,
    )


def call_for(model: str, request: ModelRequest, known: Capabilities) -> WireRequest:
    """Return the request without the parameters that the model does not support."""
    return WireRequest(
        model=model,
        messages=request.messages if known.system_role else _without_system(request.messages),
        max_tokens=request.max_tokens + (known.reasoning_tokens or 0),
        limit_name=known.limit_name,
        temperature=request.temperature if known.temperature else None,
        logprobs=request.logprobs and known.logprobs,
    )


def after_rejection(known: Capabilities, call: WireRequest, message: str) -> Capabilities | None:
    """Return the capabilities to retry with, or None if the error names nothing optional.

    A value out of range is the caller's mistake, and is not silently dropped.
    """
    message = message.lower()
    has_system = any(each.role == "system" for each in call.messages)
    if has_system and "roles must alternate" in message:  # A chat template that knows only two.
        return replace(known, system_role=False)
    if _UNSUPPORTED.search(message):
        if call.temperature is not None and "temperature" in message:
            return replace(known, temperature=False)
        if call.logprobs and "logprobs" in message:
            return replace(known, logprobs=False)
        if call.limit_name in message and not _EXCEEDED.search(message):
            other = "max_completion_tokens" if call.limit_name == "max_tokens" else "max_tokens"
            return replace(known, limit_name=other)
        if has_system and re.search(r"\bsystem|developer instruction", message):
            return replace(known, system_role=False)
    if (tokens := known.reasoning_tokens) and _LIMIT.search(message) and _EXCEEDED.search(message):
        return replace(known, reasoning_tokens=tokens // 4 if tokens > 2000 else 0)
    return None


def _without_system(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    """Merge the system messages into the first user message."""
    system = [each.text for each in messages if each.role == "system"]
    turns = [each for each in messages if each.role != "system"]
    if turns and turns[0].role == "user":
        system.append(turns.pop(0).text)
    return (Message("user", "\n\n".join(system)), *turns) if system else tuple(turns)
