"""Splits prose into paragraphs, list items, headings and table rows."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from markdown_it.token import Token

_MARKER = re.compile(
    r"[ \t>]*(?:(?:[-*+•●◦▪–]|\(?\d{1,3}[.)]|#{1,6})[ \t]+|[•●・]|\d{1,3}、){0,3}(?:\[[ xX]\] )?"
    r"(?:\**(?i:step) \d{1,2}[:.]\**[ \t]*)?"
)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_DECORATION = re.compile(
    r"!\[[^\[\]]{0,300}\]\([^()]{0,500}\)|(?<=\])\([^()\s]{1,500}\)|</?[a-zA-Z][^<>]{0,200}>"
    r"|\[\^?\d{1,3}(?:[,;–-] ?\d{1,3}){0,9}\]|【[^【】]{0,40}】|\*{2,3}|(?<![\w ])\*|\*(?![\d ])"
    r"|`|~~|(?<!\w)_{1,2}|_{1,2}(?!\w)|[\[\]]|\\(?=\W)|&nbsp;"
)
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")
_WRAPPED = 55
"""A shorter line was ended by its writer, and not by the margin."""


class Paragraph(Struct, frozen=True):
    """A paragraph, list item, heading or table row, by its offsets in the text."""

    start: int
    end: int
    kind: Literal["paragraph", "item", "heading", "row"]
    columns: tuple[str, ...] = ()


def paragraphs_in(
    text: str, lines: Sequence[tuple[int, int]], tokens: Sequence["Token"]
) -> Iterator[Paragraph]:
    """Turn markdown-it's tokens into paragraphs. `lines` has the offsets of each line."""
    columns: tuple[str, ...] = ()
    for before, token in zip([None, *tokens], tokens, strict=False):
        own = lines[slice(*token.map)] if token.map else []
        if token.type == "tr_open" and before and before.type == "thead_open":
            columns = cells_of(text[slice(*own[0])])
        elif token.type == "tr_open":
            start, end = own[0]
            yield Paragraph(start, end, "row", columns)
        elif token.type == "heading_open":
            yield Paragraph(_after_marker(text, *own[0]), own[0][1], "heading")
        elif token.type == "paragraph_open" or _is_prose(token.type, token.content):
            yield from _joined(text, own)


def _joined(text: str, lines: Sequence[tuple[int, int]]) -> Iterator[Paragraph]:
    """Join the lines that the margin broke, and keep the others apart."""
    block: Paragraph | None = None
    previous = ""
    for start, end in lines:
        begin = _after_marker(text, start, end)
        line, listed = text[begin:end].strip(), bool(text[start:begin].strip(" \t>"))
        if block and line and not listed and _runs_on(previous, line):
            block = Paragraph(block.start, end, block.kind)
        else:
            if block:
                yield block
            block = Paragraph(begin, end, "item" if listed else "paragraph") if line else None
        previous = line
    if block:
        yield block


def paragraph_texts(lines: Iterable[str]) -> Iterator[str]:
    """The same paragraphs from lines that come one at a time, each on one line and without bold."""
    paragraph, previous = io.StringIO(), ""
    for whole in lines:
        begin = _after_marker(whole, 0, len(whole))
        line, listed = whole[begin:].strip(), bool(whole[:begin].strip(" \t>"))
        runs_on = previous and line and not listed and _runs_on(previous, line)
        if previous and not runs_on:
            yield paragraph.getvalue().rstrip()
            paragraph = io.StringIO()
        if words := (whole if runs_on else line).replace("**", "").strip():
            paragraph.write(_ODD_SPACE.sub(" ", words) + " ")
        previous = line
    if previous:
        yield paragraph.getvalue().rstrip()


def cells_of(row: str) -> tuple[str, ...]:
    return tuple(cell.strip() for cell in _CELL_EDGE.split(undecorated(row).strip().strip("|")))


def undecorated(text: str) -> str:
    """Blank out emphasis, link targets and footnote markers. Offsets stay as they are."""
    return _DECORATION.sub(lambda found: " " * len(found[0]), text)


def _runs_on(previous: str, line: str) -> bool:
    if previous.endswith((":", "|")) or line.startswith(("|", "**")) or ": " in line[:24]:
        return False
    return line[0].islower() or len(previous) >= _WRAPPED


def _after_marker(text: str, start: int, end: int) -> int:
    marker = _MARKER.match(text, start, end)
    return marker.end() if marker else start


def _is_prose(kind: str, content: str) -> bool:
    """Indented or tagged text is often plain prose, which must not pass unread."""
    if kind == "html_block":
        return not content.lstrip().startswith(("<!--", "<pre", "<script", "<style"))
    return (
        kind == "code_block"
        and not re.search(r"[={}<>#$_]|\w\(|;\n", content)
        and (
            content.rstrip().endswith((".", "!", "。")) or content.lstrip().startswith(("- ", "* "))
        )
    )
