"""A block of code inside another text."""

import re

from msgspec import Struct

from sayso.input.lines import Line, dedented, text_of

DIFF_TAGS = ("diff", "patch")
PLAIN_TAGS = ("", "code", "text", "txt", "plain", "plaintext")
"""The tags that name no language."""

_TAG = re.compile(r"[\s{.]*(?:code-(?:block|cell)\}\s*)?([\w+#.-]*)")


class Block(Struct, frozen=True, kw_only=True):
    lines: list[Line]
    """Dedented, and without blank lines at either end."""
    info: str = ""
    """All that follows the opening fence."""
    lead: str = ""
    """The last line of prose since the previous block."""
    fenced: bool = True
    closed: bool = True

    @property
    def text(self) -> str:
        return text_of(self.lines)

    @property
    def tag(self) -> str:
        found = _TAG.match(self.info)
        return found[1].lower() if found else ""


def after_diff(lines: list[Line]) -> list[Line]:
    """The code as the diff leaves it."""
    kept = [line for line in lines if not re.match(r"-|\+\+\+|@@|diff |index |\\", line.text)]
    # Context lines may lack their leading space, and marks may be followed by one.
    aligned = all(line.text[:1] in "+ " for line in kept)
    if aligned:
        return dedented([line.cut(1) for line in kept])
    return [line.cut(line.text.startswith("+") + line.text.startswith("+ ")) for line in kept]
