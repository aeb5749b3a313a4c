"""Finds the code in an answer that has no fences.

A block starts at a language's name or at a statement, and runs to the next line of prose. Its own
comments and strings may read as sentences, and do not end it.
"""

import re
from collections.abc import Iterator, Sequence

from sayso.input.blocks import Block
from sayso.input.guess import OPENS_PYTHON, language_of_unfenced
from sayso.input.lines import Line, text_of, trimmed
from sayso.input.markdown.pasted_labels import NEVER_VARIABLES, label_at

SENTENCE = re.compile(r"[#*\d. -]{0,8}[A-Z][\w'’]*+[,:!]?(?: [\w`(*\"]\S*+ \S|:$|!$| \w++[:.!?]$)")
_KEYWORD = (
    r"(?:import|from|def|class|for|if|elif|else|while|with|try|except|finally|return|async|await"
    r"|raise|assert|del|global|lambda|match|type|const|let|var|function|export|interface|enum"
    r"|new|throw|declare|abstract)\b"
)
_OTHER_PROSE = re.compile(
    r"[A-Z][a-z]++$|[^\x00-\x7f]|\w\S*+(?: [^\s=;{}#]++){4,}+(?<=\.)$"
    # Words in a row, a rule, a list item and bold text.
    rf"|(?!{_KEYWORD})[\w'’-]++,? [\w'’`-]++,? [\w`(]|[-=*_─]{{3}}|(?:[-*+]|\d++[.)]) |\*\*"
)
_ASSIGNMENT = r"[A-Za-z_$][\w$.]*+(?:, ?[\w.]++)*+(?:: [\w\[\], .|]+?)? ?[-+*/]?= ?[^=\s]"
_STATEMENT = re.compile(
    rf"{_KEYWORD}(?:[ (*]\S|:|\(\))|{_ASSIGNMENT}|[\w$.]++[(\[]|@\w|>>> |\((?:async|function|\()"
    r"|\"\"\"|/\*|['\"]use "
)
_GOES_ON = re.compile(
    rf"{_STATEMENT.pattern}|#|//|[)\]}};!%]|\.\.\.|[a-z_][\w.]*+\s*+$|(?:if|for) ?\("
)
_IS_ASSIGNMENT = re.compile(_ASSIGNMENT)
_COMMENT = re.compile(r"#(?!#+ )|//")
_QUOTING = re.compile(
    r"""(?<!\S)(?:#|//).*|(\"\"\"|\'\'\'|`|/\*)|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?"""
)
_INSTALLER = re.compile(r"(?:pip3?|npm|npx|yarn|pnpm|uv|poetry|cargo|gem) \w")
_MAX_STRING_LINES = 500


def unfenced_blocks(lines: Sequence[Line]) -> Iterator[Block]:
    at = done = 0
    lead = tag = previous = ""
    while at < len(lines):
        tag, start, margin = label_at(lines, at, is_expected=bool(lead or tag) or not at)
        text = lines[at].text
        if not tag and (_is_prose(text) or not _STATEMENT.match(text)):
            lead = lead if _COMMENT.match(text) else text.strip() or lead
            at += 1
            continue
        at = _end(lines, start, is_labelled=bool(tag))
        while not tag and start > done and _COMMENT.match(lines[start - 1].text):
            start -= 1
        code = trimmed(
            [*(x.slice(margin) for x in lines[start : start + 1]), *lines[start + 1 : at]]
        )
        if found := _labelled(tag, text_of(code)) if tag else _unlabelled(code, previous):
            yield Block(lines=code, info=found, lead=lead, fenced=False, is_guess=not tag)
            previous = found
        lead, done = "", at


def is_surely_prose(text: str) -> bool:
    """A line in lower case may be a broken statement."""
    return _is_prose(text) and not text[0].islower()


def _labelled(tag: str, text: str) -> str | None:
    if _INSTALLER.match(text):
        return "bash"  # A page guesses the language of an untagged block.
    return tag if re.search("[=({]|import ", text) else None


def _unlabelled(code: Sequence[Line], previous: str) -> str | None:
    """The tag for a run of statements. Prose has some too, so the first block must declare."""
    if any(OPENS_PYTHON.match(line.text) or line.text.startswith(">>> ") for line in code):
        return "code"
    if found := language_of_unfenced(text_of(code)):
        return found
    return previous if previous in ("code", "js") else "code" if previous else None


def _end(lines: Sequence[Line], start: int, is_labelled: bool) -> int:
    """The row after the block that starts at a row, less a heading at its end."""
    at = end = start
    while at < len(lines):
        text = lines[at].text
        is_expected = is_labelled and text.strip().lower() in NEVER_VARIABLES
        if at > start and (_is_prose(text) or label_at(lines, at, is_expected)[0]):
            break
        # After a blank line, it takes more than not being a sentence to be code.
        if not is_labelled and end < at and text[:1].strip() and not _GOES_ON.match(text):
            break
        at = _end_of_string(lines, at) + 1
        end = at if text.strip() and not re.match(r"#{2,6} ", text) else end
    return max(end, min(start + 1, len(lines)))


def _end_of_string(lines: Sequence[Line], at: int) -> int:
    """The row on which the long strings and comments that a row opens have all closed."""
    column = 0
    while found := _QUOTING.search(lines[at].text, column):
        column = found.end()
        if found[1]:
            closing = "*/" if found[1] == "/*" else found[1]
            for row in range(at, min(at + _MAX_STRING_LINES, len(lines))):
                if (index := lines[row].text.find(closing, column if row == at else 0)) >= 0:
                    at, column = row, index + len(closing)
                    break
    return at


def _is_prose(text: str) -> bool:
    if text[:1] in " \t#" or _IS_ASSIGNMENT.match(text):
        return False
    return bool(SENTENCE.match(text) or _OTHER_PROSE.match(text))
