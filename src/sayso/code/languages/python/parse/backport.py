"""Rewrites the syntax of Python 3.12 to 3.15 as 3.11, leaving everything else in its place.

The text is handled as one character a byte, because `ast` counts columns in UTF-8 bytes.
"""

import keyword
import re
from collections.abc import Callable, Iterator
from itertools import chain

from .literals import Literal, bracket_pairs, literals, masked

Parser = Callable[[str], object]
Edit = tuple[int, int, str]

_NAME = r"[\w\x80-\xff]+"
_GENERIC = re.compile(rf"\b(?:def|class)[ \t]+{_NAME}[ \t]*(\[)\s*\*{{0,2}}{_NAME}")
_ALIAS = re.compile(rf"(?:^|[;:])[ \t]*(type[ \t]+({_NAME}))[ \t]*([\[=])", re.MULTILINE)
_LAZY = re.compile(r"(?:^|[;:])[ \t]*(lazy[ \t]+(import|from))\b", re.MULTILINE)
_EXCEPT = re.compile(r"^[ \t]*except(?: ?\*)?( )", re.MULTILINE)
_STARRED = re.compile(r"([\[({])\s*(\*\*?)")
_MARKS = re.compile(r"[][(){},:\n]|\b(?:for|as)\b")


def backport(text: str, parse: Parser) -> str | None:
    """Return the rewritten text, or None when it has no newer syntax."""
    source = text.encode(errors="replace").decode("latin-1")
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    mask = masked(source)
    pairs = bracket_pairs(mask)
    edits = chain(
        _type_parameters(mask, pairs),
        _lazy_imports(mask),
        _exception_lists(source, mask, pairs),
        _unpacking_comprehensions(mask, pairs),
        _formatted_strings(source, parse),
    )
    older = _edited(source, sorted(edits))
    return None if older == source else _as_text(older)


def _as_text(source: str) -> str:
    return source.encode("latin-1").decode(errors="replace")


def _edited(source: str, edits: list[Edit]) -> str:
    parts, position = [], 0
    for start, end, new in edits:
        if start >= position:
            parts += [source[position:start], new]
            position = end
    return "".join(parts) + source[position:]


def _blank(source: str) -> str:
    return "\\\n".join(" " * len(line) for line in source.split("\n"))


def _type_parameters(mask: str, pairs: dict[int, int]) -> Iterator[Edit]:
    openings = [found.start(1) for found in _GENERIC.finditer(mask)]
    for found in _ALIAS.finditer(mask):
        if not keyword.iskeyword(found[2]):
            yield *found.span(1), found[2].ljust(len(found[1]))
            openings.append(found.start(3))
    for start in openings:
        if start in pairs:
            yield start, pairs[start] + 1, _blank(mask[start : pairs[start] + 1])


def _lazy_imports(mask: str) -> Iterator[Edit]:
    for found in _LAZY.finditer(mask):
        yield *found.span(1), found[2].ljust(len(found[1]))


def _outer_marks(mask: str, position: int, pairs: dict[int, int]) -> Iterator[re.Match[str]]:
    """Yield the punctuation from `position` on, skipping whatever is in brackets."""
    while found := _MARKS.search(mask, position):
        position = pairs.get(found.start(), found.start()) + 1
        if found.start() not in pairs:
            yield found


def _exception_lists(source: str, mask: str, pairs: dict[int, int]) -> Iterator[Edit]:
    for found in _EXCEPT.finditer(mask):
        commas = []
        for mark in _outer_marks(mask, found.end(), pairs):
            if mark[0] == ",":
                commas.append(mark.start())
                continue
            if mark[0] == ":" and commas:
                after = source[mark.end() : mark.end() + 1]
                if after.strip(" \n#"):  # No room for a bracket before the body.
                    yield from ((comma, comma + 1, "|") for comma in commas)
                else:
                    yield *found.span(1), "("
                    yield mark.start(), mark.start() + 1, "):"
                    if after == " ":
                        yield mark.end(), mark.end() + 1, ""
            break


def _unpacking_comprehensions(mask: str, pairs: dict[int, int]) -> Iterator[Edit]:
    for found in _STARRED.finditer(mask):
        marks = (mark[0] for mark in _outer_marks(mask, found.end(), pairs) if mark[0] != "\n")
        if next(marks, "") == "for":
            if found[2] == "*":
                yield *found.span(2), " "
            elif found[1] == "{":
                yield *found.span(2), "0:"


def _formatted_strings(source: str, parse: Parser) -> Iterator[Edit]:
    for literal in literals(source):
        if not literal.formatted:
            continue
        opening = source[literal.start : literal.body].replace("t", "f").replace("T", "F")
        body = source[literal.body : literal.end - len(literal.quote)]
        for attempt in (body, _requoted(source, literal)):
            if _accepts(parse, opening + attempt + literal.quote):
                yield literal.start, literal.end, opening + attempt + literal.quote
                break
        else:
            # No older form can hold these fields, so they are left out if they are sound.
            if all(_is_expression(source[start:end], parse) for start, end in literal.fields):
                yield literal.start, literal.end, opening + _blank(body) + literal.quote


def _requoted(source: str, literal: Literal) -> str:
    """Return an f-string's text without the quotes and backslashes that 3.11 forbids in fields."""
    quote = literal.quote[0]
    table = str.maketrans({quote: "'" if quote == '"' else '"', "\\": "_", "#": "_"})
    edits = [
        (start - literal.body, end - literal.body, source[start:end].translate(table))
        for start, end in literal.fields
        if not any(not inner.quote for inner in literals(source[start:end]))
    ]
    return _edited(source[literal.body : literal.end - len(literal.quote)], sorted(edits))


def _is_expression(field: str, parse: Parser) -> bool:
    code = masked(field).rstrip().removesuffix("=")
    wrapped = f"({field[: len(code)]}\n)"
    older = _edited(wrapped, list(_formatted_strings(wrapped, parse)))
    return bool(code.strip()) and _accepts(parse, older)


def _accepts(parse: Parser, source: str) -> bool:
    try:
        parse(_as_text(source))
    except SyntaxError:
        return False
    return True
