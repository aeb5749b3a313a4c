"""A summary for a terminal."""

from textwrap import fill

import click

from sayso.history.analytics.summary import PeriodSummary
from sayso.render.history.tables import Section, details, headline
from sayso.render.text import plain

_WIDTH = 100
_MAX_NAME_LENGTH = 50


def render_statistics(summary: PeriodSummary) -> str:
    return "\n\n".join(map(_section, (headline(summary.overview), *details(summary))))


def _section(section: Section) -> str:
    lines = [
        fill(plain(line), _WIDTH, initial_indent="  ", subsequent_indent="    ")
        for line in section.lines
    ]
    rows = [[_cell(cell) for cell in row] for row in (section.columns, *section.rows) if row]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        aligned = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
        lines.append("  " + "   ".join([name.ljust(widths[0]), *aligned]))
    return "\n".join([click.style(plain(section.title), bold=True), *lines])


def _cell(text: str) -> str:
    return plain(text if len(text) <= _MAX_NAME_LENGTH else text[: _MAX_NAME_LENGTH - 1] + "…")
