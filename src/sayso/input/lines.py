"""Pieces of the user's text that remember where they stand."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from sayso.core.report import Location
from sayso.core.text import split_lines


class Line(Struct, frozen=True):
    """All or part of one line."""

    text: str
    number: int
    shift: int
    """Added to an offset in `text` to give the offset in `source`."""
    source: str
    """The whole line as the user gave it."""
    cell: int | None = None

    @property
    def indent(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip(" \t"))]

    def slice(self, start: int, end: int | None = None) -> "Line":
        return self.with_text(self.text[start:end], start)

    def with_text(self, text: str, moved: int = 0) -> "Line":
        """Other text that stands in for this line, from its offset `moved` on."""
        return Line(text, self.number, self.shift + moved, self.source, self.cell)

    def locate(self, file: str | None, start: int = 0, end: int | None = None) -> Location:
        end = len(self.text) if end is None else end
        return Location(
            file=file,
            line=self.number,
            column=max(1, start + self.shift + 1),
            end_line=self.number,
            end_column=max(1, end + self.shift + 1),
            snippet=self.source,
            cell=self.cell,
        )


def lines_of(text: str, cell: int | None = None) -> list[Line]:
    return [Line(line, number, 0, line, cell) for number, line in enumerate(split_lines(text), 1)]


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join([line.text for line in lines])


def extent_of(lines: Sequence[Line], file: str | None) -> Location:
    """The place of some lines together, without the blank ones at either end."""
    filled = [line for line in lines if line.text.strip()] or lines
    first, last = filled[0].locate(file), filled[-1].locate(file)
    return replace(first, end_line=last.end_line, end_column=last.end_column)


def trimmed(lines: Sequence[Line]) -> list[Line]:
    """Dedent the lines, and drop the blank ones at either end."""
    filled = [at for at, line in enumerate(lines) if line.text.strip()]
    return dedented(lines[filled[0] : filled[-1] + 1]) if filled else []


def dedented(lines: Sequence[Line]) -> list[Line]:
    margin = min((len(line.indent) for line in lines if line.text.strip()), default=0)
    return [line.slice(margin) for line in lines] if margin else list(lines)
