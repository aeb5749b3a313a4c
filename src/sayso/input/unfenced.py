"""Finds the code in an answer that was copied from a rendered page, where no fence marks it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.input.guess import is_bare_javascript
from sayso.input.languages import language_of_tag
from sayso.input.lines import Line, text_of

SENTENCE = re.compile(r"[#*\d. -]{0,8}[A-Z][\w'’]*+[,:!]?(?: [\w`(*\"]\S*+ \S|:$|!$| \w++[:.!?]$)")
_OTHER_PROSE = re.compile(r"[A-Z][a-z]++$|[^\x00-\x7f]|\w\S*+(?: [^\s=;{}#]++){4,}+(?<=\.)$")
_BUTTON = r"(?:Copy(?: code)?|Edit|Download|Run)"
_BUTTONS = re.compile(rf"(?:{_BUTTON} ?)++")
_LABEL = re.compile(rf"([A-Za-z][\w+#]{{0,11}}?)( ?{_BUTTON})*+")
_GLUED_LABEL = re.compile(
    r"(python|bash|javascript|typescript|jsx|tsx|json)(?:Copy(?: code)?(?:Edit)?|(?=\{|# |// "
    r"|(?:import|from|def|class|const|let|function|export|async|pip3?|npm|npx|yarn|pnpm|uv) ))"
)
_NEVER_VARIABLES = ("python", "bash", "javascript", "typescript", "jsx", "tsx")
_INSTALLER = re.compile(r"(?:pip3?|npm|npx|yarn|pnpm|uv|poetry|cargo|gem) \w")


class Pasted(NamedTuple):
    tag: str
    lines: list[Line]
    lead: str


def pasted_code(lines: Sequence[Line]) -> Iterator[Pasted]:
    """What follows a language's name up to the next sentence, and JavaScript that follows none."""
    at, lead, tag = 0, "", ""
    while at < len(lines):
        tag, start, margin = _label(lines, at, is_expected=bool(lead or tag) or not at)
        if not tag and (not lines[at].text.strip() or _is_prose(lines[at].text)):
            lead = lines[at].text.strip() or lead
            at += 1
            continue
        at = _end(lines, start, is_labelled=bool(tag))
        code = [line.cut(margin) for line in lines[start : start + 1]] + list(lines[start + 1 : at])
        text = text_of(code).lstrip("\n")
        if tag and _INSTALLER.match(text):
            yield Pasted("bash", code, lead)  # A page guesses the language of an untagged block.
        elif tag and re.search("[=({]|import ", text):
            yield Pasted(tag, code, lead)
        elif lead and not text[:1].isspace() and is_bare_javascript(text):
            yield Pasted("js", code, lead)
        lead = ""


def _label(lines: Sequence[Line], at: int, is_expected: bool) -> tuple[str, int, int]:
    """The language, and the row and column where its code starts.

    `js` or `sql` might be a variable, so it takes a button or a sentence to make a label of it.
    """
    text = lines[at].text.rstrip()
    if not (label := _LABEL.fullmatch(text)) or _BUTTONS.fullmatch(text):
        glued = _GLUED_LABEL.match(text)
        return (glued[1], at, glued.end()) if glued else ("", at, 0)
    start, has_button = at + 1, bool(label[2])
    for line in lines[start : start + 8]:
        if line.text.strip() and not _BUTTONS.fullmatch(line.text.strip()):
            break
        start, has_button = start + 1, has_button or bool(line.text.strip())
    is_language = language_of_tag(label[1]) or label[1].lower() == "json"
    return (label[1], start, 0) if has_button or (is_expected and is_language) else ("", at, 0)


def _end(lines: Sequence[Line], start: int, is_labelled: bool) -> int:
    in_string = False
    for at in range(start, len(lines)):
        text = lines[at].text
        is_outside = at > start and not in_string
        is_expected = is_labelled and text.strip().lower() in _NEVER_VARIABLES
        if is_outside and (_is_prose(text) or _label(lines, at, is_expected)[0]):
            return at
        in_string ^= (text.count('"""') + text.count("`")) % 2 == 1
    return len(lines)


def _is_prose(text: str) -> bool:
    return text[:1] not in " \t#" and bool(SENTENCE.match(text) or _OTHER_PROSE.match(text))
