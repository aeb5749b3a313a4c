"""Puts the lines of a PDF page back together as sentences and tables."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from statistics import median

from sayso.input.formats import table_text
from sayso.input.tables.spaced import spaced_cells

_GAP = re.compile(r" {3,}")
_FIGURE = re.compile(r"(?<!\S)\W{0,2}\d")
_ITEM = re.compile(r"[-*+•●◦▪–]|\(?\d{1,3}[.)] ")
_ENDED = re.compile(r"[.!?:。][\"'”’)]?$")
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|the|and|or|of|in|on|at|to|for|from|by|with|was|is))$")
_FULL = 0.8
"""The share of its column that a line fills when the margin is what ended it."""


def page_text(text: str, laid_out: Callable[[], str]) -> str:
    """Return a page's text, with wrapped lines joined and tables as Markdown.

    `laid_out` gives the page with the gaps between its cells, which takes a second reading.
    """
    lines = [line.strip() for line in text.split("\n")]
    cells: dict[str, list[str]] = {}
    if any(_may_be_row(one) and _may_be_row(other) for one, other in pairwise(lines)):
        cells = {_key(line): _GAP.split(line.strip()) for line in laid_out().split("\n")}
    wrapped = [len(line) for line, below in pairwise(lines) if below[:1].islower()]
    full = _FULL * median(wrapped) if len(wrapped) > 1 else float("inf")
    blocks: list[str] = []
    prose: list[str] = []
    for width, group in groupby(lines, key=lambda line: len(cells.get(_key(line), ()))):
        run = list(group)
        if width > 1 and len(run) > 2 and all(map(_may_be_row, run[1:])):
            rows = [cells[_key(line)] for line in run]
            blocks += "".join(_unwrapped(prose, full)), table_text(_headed(rows))
            prose = []
        else:
            prose += run
    return "\n\n".join([*blocks, "".join(_unwrapped(prose, full))]).strip()


def _key(line: str) -> str:
    return "".join(line.split())


def _may_be_row(line: str) -> bool:
    figures = len(_FIGURE.findall(line))
    return bool(figures) and len(line.split()) <= 7 * figures and not line.endswith((".", ","))


def _headed(rows: list[list[str]]) -> list[list[str]]:
    """Add a header to a table that continues from the previous page and so has none."""
    figures = [cell for cell in rows[0] if _FIGURE.match(cell)]
    if all(re.fullmatch(r"[12]\d{3}", cell) for cell in figures) or len(rows[0]) < 3:
        return rows
    return [[f"Column {chr(65 + at % 26)}" for at in range(len(rows[0]))], *rows]


def _unwrapped(lines: list[str], full: float) -> Iterator[str]:
    """Join wrapped lines. In a narrow column, a sentence also wraps before a name or a number."""
    is_spaced = [False, *(bool(spaced_cells(line)) for line in lines), False]
    for at, (line, below) in enumerate(pairwise([*lines, ""])):
        is_row = is_spaced[at + 1] and (is_spaced[at] or is_spaced[at + 2])
        heads_rows = is_spaced[at + 2] and is_spaced[min(at + 3, len(lines) + 1)]
        is_broken = (len(line) >= full or _UNFINISHED.search(line)) and not _ENDED.search(line)
        runs_on = is_broken and below and not (is_row or heads_rows or _ITEM.match(below))
        yield line + (" " if runs_on else "\n")
