"""Finds the strings, comments and brackets of Python that may not parse."""

import re
from collections.abc import Iterator

from msgspec import Struct

_OPENING = re.compile(r"""#[^\n]*|(?:(?<!\w)([A-Za-z]{1,2}))?('''|\"\"\"|'|")""")
_PLAIN_STOP = re.compile(r"""\\.|['"\n]""", re.DOTALL)
_TEXT_STOP = re.compile(r"""\\N\{[\w -]*\}|\\[^{}]|['"\n{}]""")
_FIELD_STOP = re.compile(_OPENING.pattern + r"|!=|[][(){}:!]")
_CONVERSION = re.compile(r"![rsa]\s*(?=[:}])")
_BRACKET = re.compile(r"[][(){}]")
_FORMATTED = {"f", "fr", "rf", "t", "tr", "rt"}
_MAX_DEPTH = 150  # Python's own limit on f-strings within f-strings.


class Literal(Struct):
    """A string or a comment, by offsets. `body` is where the text starts, after the quote."""

    start: int
    body: int
    end: int
    quote: str = ""
    formatted: bool = False
    fields: list[tuple[int, int]] = []
    """The expressions between braces."""


class _UnclosedError(Exception):
    pass


def literals(text: str) -> Iterator[Literal]:
    """Yield the outermost strings and comments. A string that never closes is skipped."""
    position = 0
    while found := _OPENING.search(text, position):
        try:
            literal = _literal(text, found, 0)
        except _UnclosedError as error:
            position = max(found.end(), error.args[0])
        else:
            position = literal.end
            yield literal


def masked(text: str) -> str:
    """Return the text, of the same length, with comments as spaces and strings as quote marks."""
    parts, position = [], 0
    for literal in literals(text):
        filler = '"' if literal.quote else " "
        lines = text[literal.start : literal.end].split("\n")
        parts += [text[position : literal.start], "\n".join(filler * len(line) for line in lines)]
        position = literal.end
    return "".join(parts) + text[position:]


def bracket_pairs(mask: str) -> dict[int, int]:
    """Map the offset of each opening bracket to that of its closing one."""
    pairs, opened = {}, []
    for bracket in _BRACKET.finditer(mask):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif opened:
            pairs[opened.pop()] = bracket.start()
    return pairs


def _literal(text: str, opening: re.Match[str], depth: int) -> Literal:
    if not opening[2]:
        return Literal(opening.start(), opening.start(), opening.end())
    formatted = (opening[1] or "").lower() in _FORMATTED
    start = opening.start() if formatted else opening.start(2)
    literal = Literal(start, opening.end(), 0, opening[2], formatted)
    literal.end = _text_end(text, literal.body, literal, depth, in_format=False)
    return literal


def _text_end(text: str, position: int, literal: Literal, depth: int, *, in_format: bool) -> int:
    """Skip a string's text, or else the format that follows the colon of a field."""
    stops = _TEXT_STOP if literal.formatted else _PLAIN_STOP
    while stop := stops.search(text, position):
        position, mark = stop.end(), stop[0]
        if text.startswith(literal.quote, stop.start()):
            if in_format:
                raise _UnclosedError(position)
            return stop.start() + len(literal.quote)
        if mark == "}" and in_format:
            return position
        if mark in ("{", "}") and not in_format and text.startswith(mark, position):
            position += 1
        elif mark == "{":
            position = _field_end(text, position, literal, depth + 1)
        elif mark == "}" or (mark == "\n" and len(literal.quote) == 1):
            raise _UnclosedError(position)
    raise _UnclosedError(len(text))


def _field_end(text: str, start: int, literal: Literal, depth: int) -> int:
    position, brackets = start, 0
    while depth < _MAX_DEPTH and (stop := _FIELD_STOP.search(text, position)):
        position, mark = stop.end(), stop[0]
        if stop[2]:
            position = _literal(text, stop, depth).end
        elif mark in ("}", ":", "!") and not brackets:
            literal.fields.append((start, stop.start()))
            if mark == "!":
                if not (conversion := _CONVERSION.match(text, stop.start())):
                    raise _UnclosedError(position)
                position, mark = conversion.end() + 1, text[conversion.end()]
            if mark == "}":
                return position
            return _text_end(text, position, literal, depth, in_format=True)
        elif mark in ("(", "[", "{", ")", "]", "}"):
            brackets += 1 if mark in "([{" else -1
    raise _UnclosedError(len(text))
