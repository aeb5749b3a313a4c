"""Reads log-probabilities in the shapes that providers return them."""

import math
from typing import Any

from msgspec import Struct

from sayso.core.errors import InputError

_NOT_GIVEN = -9999
"""What OpenAI sends for a token that was outside its top twenty."""
_SHAPES = "a list of {token, logprob} objects, or a provider's own `logprobs` object"


class Token(Struct, frozen=True):
    data: bytes
    """Bytes, since a token may hold part of a character."""
    probability: float | None


def read_tokens(given: Any) -> list[Token]:
    try:
        return [_token(*each) for each in _entries(given)]
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"`logprobs` must be {_SHAPES}") from error


def _entries(given: Any) -> list[tuple[Any, Any, Any]]:
    match given:
        case {"tokens": list(tokens), "token_logprobs": list(values)}:
            return [(token, value, None) for token, value in zip(tokens, values, strict=True)]
        case {"content": inner} | {"chosenCandidates": inner} | {"chosen_candidates": inner}:
            return _entries(inner or [])
        case list() | tuple():
            return [_entry(each) for each in given]
    raise TypeError


def _entry(entry: Any) -> tuple[Any, Any, Any]:
    match entry:
        case [token, value]:
            return token, value, None
        case {"logprob": value} | {"logProbability": value} | {"log_probability": value}:
            return entry["token"], value, entry.get("bytes")
    raise TypeError


def _token(text: str, value: float | None, data: list[int] | None) -> Token:
    spelled = bytes(list(data)) if data else text.encode(errors="replace")
    if value is None or value <= _NOT_GIVEN or math.isnan(value):
        return Token(spelled, None)
    if value > 1e-3:
        raise InputError(f"`logprobs` holds {value:g}, and a log-probability is never above 0")
    return Token(spelled, min(1.0, math.exp(value)))
