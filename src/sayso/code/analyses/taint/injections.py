"""From the value that reaches a sink to the one part of it that matters most."""

import re

from sayso.code.analyses.taint.engine import Part, Value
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
    interpreter: Interpreter, sink: str, value: Value, location: Location, *, in_test: bool
) -> list[Injection]:
    """At most one fact, and none if the value is fixed."""
    parts = [part for part in value.parts if _matters(interpreter, part)]
    if not parts:
        return []
    worst = min(parts, key=_rank)
    if in_test and worst.channel not in OUTSIDE:
        return []
    return [
        Injection(
            interpreter=interpreter,
            sink=sink,
            location=location,
            channel=worst.channel,
            source=worst.source,
            source_line=worst.line,
            before=worst.before,
            in_test=in_test,
        )
    ]


def is_sql(value: Value, receiver: str) -> bool:
    """`execute` and `query` are common names, so the text or the receiver must say so."""
    return bool(re.search(_SQL, value.text) or re.search(_DATABASE, receiver))


def from_clients(value: Value) -> Value:
    return Value(value.text, tuple(part for part in value.parts if part.channel == "request"))


def as_page(value: Value) -> Value:
    """The parts of a response's body that count. One passed whole may well be sent as JSON."""
    parts = (part for part in from_clients(value).parts if part.before is not None)
    return Value(value.text, tuple(parts))


def is_between_quotes(before: str | None) -> bool:
    return before is not None and before.count("'") % 2 == 1


def _matters(interpreter: Interpreter, part: Part) -> bool:
    if interpreter == "html":
        # Whoever runs a program can already write any page.
        return part.channel not in ("arguments", "options", "unknown")
    if part.channel in OUTSIDE:
        return True
    if interpreter == "sql":
        # The name of a table cannot be bound, so only a value is sure to be in the wrong place.
        return is_between_quotes(part.before) or bool(
            re.search(_AFTER_COMPARISON, part.before or "")
        )
    return interpreter != "shell" or part.before is not None or part.channel == "parameter"


def _rank(part: Part) -> tuple[int, bool, bool]:
    return _RANKS.index(part.channel), part.before is None, not is_between_quotes(part.before)
