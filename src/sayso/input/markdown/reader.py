"""The one Markdown reader: a text's code blocks and its prose, with their places.

Fences and unfenced code are taken out first. markdown-it then reads what is left, once, for the
indented blocks and the paragraphs. So code and prose never disagree on where a block ends.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from sayso.core.text import LINE_END
from sayso.input.blocks import Block
from sayso.input.lines import Line, lines_of, text_of, trimmed
from sayso.input.markdown.fences import fenced_blocks
from sayso.input.markdown.paragraphs import Paragraph, paragraphs_in
from sayso.input.markdown.unfenced import is_surely_prose, unfenced_blocks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"---\r?\n\w+:.{0,4000}?\n---(?=\r?\n)", re.DOTALL)
# Copying from a web page leaves no-break spaces for an indent, and invisible ones before a fence.
_PASTED_MARGIN = re.compile(r" *+\xa0[ \xa0]*|\u200b(?=```)")


class Markdown:
    """Each part is worked out on first use."""

    def __init__(self, text: str) -> None:
        self._text = text
        lines = lines_of(text)
        if "\xa0" in text or "\u200b" in text:
            lines = list(map(_with_plain_margin, lines))
        blocks, outline = fenced_blocks(lines)
        self._taken_out, self._outline = (blocks, outline) if blocks else _without_unfenced(outline)

    @cached_property
    def blocks(self) -> list[Block]:
        is_indented = any(_is_deep(line.text) for line in self._outline)
        blocks = [*self._taken_out, *(self._indented_blocks() if is_indented else ())]
        return sorted((each for each in blocks if each.lines), key=lambda b: b.lines[0].number)

    @cached_property
    def prose(self) -> list[Line]:
        """The lines outside the blocks, without the blank ones."""
        in_code = {line.number for block in self.blocks for line in block.lines}
        return [x for x in self._outline if x.number not in in_code and x.text.strip(" \t>")]

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        """All prose but comments and front matter."""
        spans = [(start := self.offset(line), start + len(line.text)) for line in self._outline]
        return list(paragraphs_in(self._text, spans, self._tokens))

    @property
    def has_sentences(self) -> bool:
        return any(is_surely_prose(line.text) for line in self.prose)

    def offset(self, line: Line) -> int:
        """Where a line, or a part of one, starts in the text."""
        return self._starts[line.number - 1] + line.shift

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(end.end() for end in LINE_END.finditer(self._text))]

    @cached_property
    def _tokens(self) -> list["Token"]:
        front = _FRONT_MATTER.match(self._text)
        skipped = front[0].count("\n") + 1 if front else 0
        return _parser().parse("\n" * skipped + text_of(self._outline[skipped:]))

    def _indented_blocks(self) -> Iterator[Block]:
        previous = 0
        for token in self._tokens:
            if token.type == "code_block" and token.map:
                start, end = token.map
                lines = []
                texts = token.content.split("\n")
                for line, text in zip(self._outline[start:end], texts, strict=False):
                    # markdown-it turns a tab that it has partly used up into spaces.
                    kept = text if line.text.endswith(text) else text.lstrip(" ")
                    lines.append(line.slice(len(line.text) - len(kept)))
                above = (x.text.strip(" \t>") for x in reversed(self._outline[previous:start]))
                yield Block(lines=trimmed(lines), lead=next(filter(None, above), ""), fenced=False)
                previous = end


_in_use: WeakValueDictionary[str, Markdown] = WeakValueDictionary()


def read_markdown(text: str) -> Markdown:
    """Parse a text, or return its parse if a `Document` or anything else still holds that."""
    return _in_use.get(text) or _in_use.setdefault(text, Markdown(text))


def paragraphs_of(text: str) -> list[Paragraph]:
    return read_markdown(text).paragraphs


def _with_plain_margin(line: Line) -> Line:
    margin = _PASTED_MARGIN.match(line.text)
    return line.with_text(" " * margin.end() + line.text[margin.end() :]) if margin else line


def _is_deep(text: str) -> bool:
    is_deep = text.lstrip(">").expandtabs(4).startswith("    ") or "  \t" in text[:4]
    return is_deep and bool(text.lstrip("> ").strip())


def _without_unfenced(lines: list[Line]) -> tuple[list[Block], list[Line]]:
    blocks = list(unfenced_blocks(lines))
    taken = {line.number for block in blocks for line in block.lines}
    return blocks, [line.with_text("") if line.number in taken else line for line in lines]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    return parser.disable(["inline", "text_join", "lheading", "fence"])
