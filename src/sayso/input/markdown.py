"""The code blocks, inline code and prose of an answer, with their places.

Fences are found here, leniently: models indent them wrongly, start them in the middle of a
line and forget to close them, and by CommonMark's rules the code would then be prose.
markdown-it finds the indented blocks, which take a full knowledge of lists.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.input.languages import language_of_tag
from sayso.input.lines import Line, dedented, lines_of
from sayso.input.unfenced import pasted_code

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

DIFF_TAGS = ("diff", "patch")

_FENCE = re.compile(r"([ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?)(`{3,}+|~{3,}+)([^`]*)")
_LATE_FENCE = re.compile(r"([^`]*)(`{3,}+)([\w+#]*)\s*")
_ONE_LINE = re.compile(r"\s*+```(\w++) (?!-|\S+\.\w+(?:`| -))([^`]++)```\s*")
_QUOTE_MARK = re.compile(r"[ \t]*> ?")
_TAG = re.compile(r"[\s{.]*(?:code-(?:block|cell)\}\s*)?([\w+#.-]*)")
_TICKS = re.compile(r"`+")
_LONG_QUOTES = re.compile("\"\"\"|'''")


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
    def tag(self) -> str:
        found = _TAG.match(self.info)
        return found[1].lower() if found else ""


class Markdown(Struct, frozen=True):
    blocks: list[Block]
    prose: list[Line]


def read_markdown(text: str) -> Markdown:
    lines = lines_of(text)
    blocks, outline = _fenced_blocks(lines)
    if not blocks:
        blocks, outline = _pasted_blocks(outline)
    if any(line.text.lstrip("> ").strip() and _is_deep(line.text) for line in outline):
        blocks += _indented_blocks(outline)
    blocks = sorted((block for block in blocks if block.lines), key=lambda b: b.lines[0].number)
    in_code = {line.number for block in blocks for line in block.lines}
    prose = [line for line in outline if line.number not in in_code and line.text.strip(" \t>")]
    return Markdown(blocks, prose)


def has_fence(text: str) -> bool:
    return ("```" in text or "~~~" in text) and any(map(_opening, lines_of(text)))


def inline_code(line: Line) -> Iterator[Line]:
    opening = None
    for ticks in _TICKS.finditer(line.text):
        if opening is None:
            opening = ticks
        elif ticks[0] == opening[0]:
            yield line.cut(opening.end(), ticks.start())
            opening = None


def trimmed(lines: Sequence[Line]) -> list[Line]:
    filled = [at for at, line in enumerate(lines) if line.text.strip()]
    return dedented(lines[filled[0] : filled[-1] + 1]) if filled else []


def after_diff(lines: Sequence[Line]) -> list[Line]:
    """The code as the diff leaves it."""
    kept = [line for line in lines if not re.match(r"-|\+\+\+|@@|diff |index |\\", line.text)]
    # Context lines may lack their leading space, and marks may be followed by one.
    aligned = all(line.text[:1] in "+ " for line in kept)
    if aligned:
        return dedented([line.cut(1) for line in kept])
    return [line.cut(line.text.startswith("+") + line.text.startswith("+ ")) for line in kept]


def _is_deep(text: str) -> bool:
    return text.lstrip(">").expandtabs(4).startswith("    ") or "  \t" in text[:4]


def _opening(line: Line) -> re.Match[str] | None:
    if found := _FENCE.fullmatch(line.text):
        return found
    found = _LATE_FENCE.fullmatch(line.text)
    return found if found and (language_of_tag(found[3]) or found[1].rstrip()[-1:] == ":") else None


def _fenced_blocks(lines: list[Line]) -> tuple[list[Block], list[Line]]:
    """The blocks, and all the lines with those of blocks left blank."""
    blocks, outline = [], list(lines)
    wrappers: list[str] = []
    lead, at = "", 0
    quoting = [row for row, line in enumerate(lines) if _LONG_QUOTES.search(line.text)]
    while at < len(lines):
        if (whole := _ONE_LINE.fullmatch(lines[at].text)) and language_of_tag(whole[1]):
            code = trimmed([lines[at].cut(*whole.span(2))])
            blocks.append(Block(lines=code, info=whole[1], lead=lead))
        if not (opening := _opening(lines[at])):
            lead = lines[at].text.strip(" \t>") or lead
            at += 1
            continue
        before, fence, info = opening.groups()
        outline[at] = lines[at].cut(0, len(before))
        at += 1
        # An answer that is wrapped in a fence of its own is still an answer.
        if language_of_tag(info) == "Markdown":
            wrappers.append(fence)
        elif wrappers[-1:] == [fence] and not info.strip():
            wrappers.pop()
        else:
            if opening.re is _LATE_FENCE:
                lead, before = before.strip(), ""
            body, end, closed = _body(lines, at, before, fence, max(quoting[-1:], default=0))
            outline[at:end] = [line.saying(">" * before.count(">")) for line in lines[at:end]]
            blocks.append(Block(lines=body, info=info.strip(), lead=lead, closed=closed))
            lead, at = "", end
    return blocks, outline


def _pasted_blocks(lines: list[Line]) -> tuple[list[Block], list[Line]]:
    blocks = [
        Block(lines=trimmed(each.lines), info=each.tag, lead=each.lead, fenced=False)
        for each in pasted_code(lines)
    ]
    taken = {line.number for block in blocks for line in block.lines}
    return blocks, [line.saying("") if line.number in taken else line for line in lines]


def _body(
    lines: list[Line], start: int, before: str, fence: str, last_quotes: int
) -> tuple[list[Line], int, bool]:
    """A block's lines, the row after it, and whether its author ended it."""
    body: list[Line] = []
    margin = len(before.rpartition(">")[2])
    string = ""
    for at in range(start, len(lines)):
        line = lines[at]
        for _ in range(before.count(">")):
            if not (mark := _QUOTE_MARK.match(line.text)):
                return _aligned(body), at, True
            line = line.cut(mark.end())
        text = line.text.strip()
        # A prompt or a docstring may hold fences of its own.
        in_string = string and at < last_quotes and _string_goes_on(lines, at, string)
        if text.startswith(fence) and not in_string:
            rest = text.lstrip(fence[0])
            if language_of_tag(rest) and len(line.indent) <= margin:
                return _aligned(body), at, True
            if not rest[:1].strip() and len(line.indent) < margin + 8:
                return _aligned(body), at + 1, True
        elif text.endswith(fence) and not string and text.count(fence) == 1 and "#" not in text:
            body.append(line.cut(0, line.text.rindex(fence)))
            return _aligned(body), at + 1, True
        for quotes in _LONG_QUOTES.findall(text):
            string = "" if string == quotes else string or quotes
        body.append(line)
    return _aligned(body), len(lines), False


def _string_goes_on(lines: list[Line], at: int, quotes: str) -> bool:
    """Whether a string that is open at a fence ends soon after, or was never closed."""
    for line in lines[at : at + 200]:
        if quotes in line.text:
            return line.text.count(quotes) % 2 == 1
    return False


def _aligned(body: list[Line]) -> list[Line]:
    """Dedent, allowing for the text of long strings, which models leave at the margin."""
    lines = trimmed(body)
    if lines and lines[0].indent and any(_LONG_QUOTES.search(line.text) for line in lines):
        margin = lines[0].indent
        return [line.cut(len(margin)) if line.text.startswith(margin) else line for line in lines]
    return lines


def _indented_blocks(outline: list[Line]) -> Iterator[Block]:
    previous = 0
    for token in _parser().parse("\n".join(line.text for line in outline)):
        if token.type == "code_block" and token.map:
            start, end = token.map
            lines = []
            for line, text in zip(outline[start:end], token.content.split("\n"), strict=False):
                # markdown-it turns a tab that it has partly used up into spaces.
                kept = text if line.text.endswith(text) else text.lstrip(" ")
                lines.append(line.cut(len(line.text) - len(kept)))
            above = (line.text.strip(" \t>") for line in reversed(outline[previous:start]))
            yield Block(lines=trimmed(lines), lead=next(filter(None, above), ""), fenced=False)
            previous = end


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "fence", "reference", "html_block"])
