"""Parses a user's TOML and JSON, and names a pasted character that breaks the syntax."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

import msgspec

from sayso.core.errors import InputError
from sayso.core.text import LINE_END

_PASTED = {
    **dict.fromkeys("“”„‟«»‘’‚", "a curly quote; type a straight one"),
    **dict.fromkeys("\xa0\u2007\u202f", "a non-breaking space; type a plain one"),
    **dict.fromkeys("\u200b\u200e\u2060\ufeff", "an invisible character; delete it"),
    **dict.fromkeys("–—−‑", "a dash; type a hyphen"),
    "```": "a Markdown fence; delete it",
    "//": "a comment that this format does not allow; delete it",
}
_OVERLONG_KEY = re.compile(r"""(?m)(?:^|[{,\[])(?:[\w"' \t-]++\.){200}""")
_TOO_MANY_BRACKETS = re.compile(r"(?:[\[{][^\[\]{}]*+){200}")
_PLACE = re.compile(r"line (\d+),? column (\d+)")
_CLOSING_QUOTE = re.compile(r"[”’](?=\s*+(?:[,:\]}]|$))")


def parse_toml(text: str, where: object) -> dict[str, Any]:
    text = LINE_END.sub("\n", text)
    try:
        return loads_toml(text)
    except (ValueError, RecursionError) as error:
        cause = _cause(text, tomllib.loads, error)
        raise InputError(f"{where} is not valid TOML: {cause}") from error


def loads_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Raises ValueError or RecursionError, as the standard parser does."""
    if _OVERLONG_KEY.search(text):  # It would take quadratic time and memory.
        raise RecursionError("a key has too many parts")
    return tomllib.loads(text)


def has_too_many_brackets(yaml: str) -> bool:
    """Whether YAML opens so many brackets that its parser would take seconds, and then give up."""
    return bool(_TOO_MANY_BRACKETS.search(yaml))


def parse_json(text: str, where: object) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{where}: {describe_json_error(text, error)}") from error


def describe_json_error(text: str, error: Exception) -> str:
    """Return the cause of a JSON parser's error, for a message."""
    return _cause(text, json.loads, error)


def pasted_character(line: str, column: int) -> tuple[int, str] | None:
    """Return the column, from 0, and a fix, if a parser stopped there on a pasted character."""
    for start, fix in _PASTED.items():
        if line.startswith(start, column):
            return column, fix
    # A string that is closed by a curly quote runs on, so the parser stops somewhere else.
    for straight, opening, closing in ('"“”', "'‘’"):
        if line.count(straight) % 2 and line.count(closing) > line.count(opening):
            ends = (each for each in _CLOSING_QUOTE.finditer(line) if each[0] == closing)
            if found := next(ends, None):
                return found.start(), _PASTED[closing]
    return None


def _cause(text: str, parse: Callable[[str], object], error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply to be read"
    lines = text.split("\n")
    number, column = _error_position(text, parse) or (len(lines), len(lines[-1]))
    if pasted := pasted_character(lines[number - 1], column):
        row = f"line {number}, " if text.strip().count("\n") else ""
        return f"{row}column {pasted[0] + 1} has {pasted[1]}"
    return str(error)


def _error_position(text: str, parse: Callable[[str], object]) -> tuple[int, int] | None:
    """Return the line and column at which `parse` fails, in characters. msgspec counts bytes."""
    try:
        parse(text)
    except (ValueError, RecursionError) as error:
        if places := _PLACE.findall(str(error)):
            return int(places[-1][0]), int(places[-1][1]) - 1
    return None
