"""Turns the tainted value that reaches a sink into an `Injection` fact."""

import re

from sayso.code.analyses.taint.engine import AbstractValue, Taint
from sayso.code.facts.quality import OUTSIDE, Injection, Interpreter
from sayso.core.report import Location

_RANKS = (*OUTSIDE, "parameter", "unknown")
_SQL = (
    r"(?is)^\W*(?:select\s(?!(?:the|an?|one|your) (?!from)).*\bfrom|insert\s+(?:or\s+\w+\s+)?into"
    r"|update\s+\S+\s+set|delete\s+from|with\s+\w+\s+as"
    r"|(?:create|drop|alter|truncate)\s+(?:table|database|user|index|view))\b"
    r"|(?-i:\b(?:WHERE|ORDER BY|SELECT)\b)"
)
_AFTER_COMPARISON = r"(?i)(?:[=<>]|\b(?:i?like|limit|offset))\s*\"?%?$"
_DATABASE = r"(?i)(?:^|_)(?:cur|cursor|conn?|db|database|pool|sequelize|knex)$"


def injection(
    interpreter: Interpreter, sink: str, value: AbstractValue, location: Location, *, in_test: bool
) -> list[Injection]:
    """Return one fact for the worst taint that reaches the sink, or none."""
    taints = (taint for taint in value.taints if _is_reportable(interpreter, taint))
    worst = min(taints, key=_rank, default=None)
    if worst is None or (in_test and worst.channel not in OUTSIDE):
        return []
    return [
        Injection(
            interpreter=interpreter,
            sink=sink,
            location=location,
            channel=worst.channel,
            source=worst.source,
            source_line=worst.line,
            before=worst.prefix,
            in_test=in_test,
        )
    ]


def is_sql(value: AbstractValue, receiver: str) -> bool:
    """Whether the text or the receiver's name shows SQL. `execute` and `query` alone do not."""
    return bool(re.search(_SQL, value.text) or re.search(_DATABASE, receiver))


def request_taints(value: AbstractValue) -> AbstractValue:
    """Keep only the taints whose source is a client's request."""
    return AbstractValue(value.text, tuple(x for x in value.taints if x.channel == "request"))


def page_taints(value: AbstractValue) -> AbstractValue:
    """Keep the request taints that are built into a page. One passed whole may be sent as JSON."""
    taints = (taint for taint in request_taints(value).taints if taint.prefix is not None)
    return AbstractValue(value.text, tuple(taints))


def is_between_quotes(before: str | None) -> bool:
    return before is not None and before.count("'") % 2 == 1


def _is_reportable(interpreter: Interpreter, taint: Taint) -> bool:
    if interpreter == "html":
        # Whoever runs a program can already write any page.
        return taint.channel not in ("arguments", "options", "unknown")
    if taint.channel in OUTSIDE:
        return True
    if interpreter == "sql":
        # The name of a table cannot be bound, so only a value is sure to be in the wrong place.
        is_compared = re.search(_AFTER_COMPARISON, taint.prefix or "")
        return bool(is_compared) or is_between_quotes(taint.prefix)
    return interpreter != "shell" or taint.prefix is not None or taint.channel == "parameter"


def _rank(taint: Taint) -> tuple[int, bool, bool]:
    return _RANKS.index(taint.channel), taint.prefix is None, not is_between_quotes(taint.prefix)
