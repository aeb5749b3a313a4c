"""The text that a browser would show of an HTML page."""

import io
import re
from html.parser import HTMLParser

from sayso.core.compressed_list import CompressedList
from sayso.input.formats import merged_cell, table_text

_START = re.compile(
    r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html|head|body|div|p|h1|table|article)\b", re.I
)
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")
_HIDDEN = frozenset({"script", "style", "template", "svg", "noscript"})
_INLINE = frozenset(
    "a abbr b bdi cite code em font i kbd mark q s small span strong sub time u var wbr".split()
)


def is_html(text: str) -> bool:
    return bool(_START.match(text[:2000]))


def html_text(markup: str) -> str:
    page = _Page()
    # To a browser `<![` opens a comment, where the parser raises. And the last tag replaces
    # `close`, which takes quadratic time over what was left open, and which a browser drops.
    page.feed(markup.replace("<![", "<!-[") + "<p>")
    page.end_table()
    return page.text.getvalue().strip()


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = io.StringIO()
        self._is_after_break = False
        self._hidden = 0
        self._rows: CompressedList[list[str]] = CompressedList(list[str])
        self._row: list[str] | None = None
        self._cell: io.StringIO | None = None
        self._span = 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _HIDDEN:
            self._hidden += 1
        elif tag == "table":
            self.end_table()
        elif tag == "tr":
            self._end_row()
            self._row = []
        elif tag in ("td", "th") and self._row is not None:
            self._end_cell()
            span = dict(attrs).get("colspan") or "1"
            self._cell = io.StringIO()
            self._span = int(span) if span.isdecimal() and len(span) < 3 else 1
        else:
            self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN:
            self._hidden = max(0, self._hidden - 1)
        elif tag == "table":
            self.end_table()
        else:
            self._separate(tag)

    def handle_data(self, data: str) -> None:
        self._write(_ODD_SPACE.sub(" ", data))

    def end_table(self) -> None:
        self._end_row()
        self._write_outside("\n")
        self._write_outside(table_text(self._rows))
        self._write_outside("\n")
        self._rows = CompressedList(list[str])

    def _end_row(self) -> None:
        self._end_cell()
        if self._row is not None:
            self._rows.append(self._row)
        self._row = None

    def _end_cell(self) -> None:
        if self._cell is not None and self._row is not None:
            self._row += merged_cell(self._cell.getvalue().strip(), self._span)
        self._cell = None

    def _separate(self, tag: str) -> None:
        if tag not in _INLINE:
            self._write(" " if tag == "sup" else "\n")

    def _write(self, text: str) -> None:
        if not self._hidden:
            (self._write_outside if self._cell is None else self._cell.write)(text)

    def _write_outside(self, text: str) -> None:
        """A break and all the space after it become one blank line."""
        if text := text.lstrip() if self._is_after_break else text:
            self._is_after_break = text == "\n"
            self.text.write("\n\n" if self._is_after_break else text)
