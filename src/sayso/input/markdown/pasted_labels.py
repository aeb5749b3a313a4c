"""Recognises the language's name that a rendered page leaves above code that is copied from it."""

import re
from collections.abc import Sequence

from sayso.input.languages import language_of_tag
from sayso.input.lines import Line

_BUTTON = r"(?:Copy(?: code)?|Edit|Download|Run)"
_BUTTONS = re.compile(rf"(?:{_BUTTON} ?)++")
_LABEL = re.compile(rf"([A-Za-z][\w+#]{{0,11}}?)( ?{_BUTTON})*+")
_GLUED_LABEL = re.compile(
    r"(python|bash|javascript|typescript|jsx|tsx|json)(?:Copy(?: code)?(?:Edit)?|(?=\{|# |// "
    r"|(?:import|from|def|class|const|let|function|export|async|pip3?|npm|npx|yarn|pnpm|uv) ))"
)
NEVER_VARIABLES = ("python", "bash", "javascript", "typescript", "jsx", "tsx")


def label_at(lines: Sequence[Line], at: int, is_expected: bool) -> tuple[str, int, int]:
    """Return the language, and the row and column where its code starts.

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
