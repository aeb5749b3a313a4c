"""The tables of a source, with the names that tell their rows apart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from sayso.core.text import LINE_END
from sayso.grounding.markdown import cells_of
from sayso.grounding.quantities import Quantity, quantities_of
from sayso.grounding.records import Record
from sayso.grounding.words import content_stems

Name = tuple[str, ...]
"""The stems of a cell that names a row."""

LONGEST_NAME = 6
TABLE_RULE = re.compile(r"[ |:]*-[ |:-]*")

_VALUE = re.compile(r"[-+−(]?[$€£¥]?\d[\d.,]*(?:%|[kKmM]|bn)?\)?|[-–—]|n/a")
_FIGURE = re.compile(r"\W{0,3}\d")
_YEAR = re.compile(r"[12]\d{3}")
_ASIDE = re.compile(r"\([^()]*\)")
_LONGEST_CELL = 60
_LONGEST_LINE = 200


class Row:
    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells

    @cached_property
    def figures(self) -> list[tuple[int, Quantity]]:
        """Each with its column."""
        return [(at, q) for at, cell in enumerate(self.cells) for q in quantities_of(cell)]


class Table:
    def __init__(self, source: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        width = max(map(len, (columns, *rows)))
        self.source = source
        self.columns = [*columns, *[""] * (width - len(columns))]
        self.rows = [Row([*cells, *[""] * (width - len(cells))]) for cells in rows]

    @cached_property
    def naming(self) -> list[int]:
        """The columns of short texts or of years. The first is what a row is about."""

        def names(at: int) -> bool:
            cells = [row.cells[at] for row in self.rows[:50] if row.cells[at]]
            texts = sum(len(c) <= _LONGEST_CELL and not _FIGURE.match(c) for c in cells)
            are_years = at == 0 and all(map(_YEAR.fullmatch, cells))
            return len(set(cells)) > 1 and (are_years or texts > len(cells) / 2)

        return list(filter(names, range(len(self.columns))))

    @cached_property
    def names(self) -> dict[Name, dict[int, list[Row]]]:
        """The rows that bear each name, by the column in which they do."""
        names: dict[Name, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            for at in self.naming:
                names[name_of(row.cells[at])][at].append(row)
        return dict(names)

    def text_of(self, row: Row) -> str:
        return named_cells(self.columns, row.cells)


def name_of(cell: str) -> Name:
    return tuple(content_stems(_ASIDE.sub("", cell)))


def named_cells(columns: Sequence[str], cells: Sequence[str]) -> str:
    named = zip([*columns, *[""] * len(cells)], cells, strict=False)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell) + "."


def tables_of(source: str, text: str, records: Sequence[Record] | None) -> Iterator[Table]:
    if records:
        return _of_records(source, records)
    return _of_lines(source, [line for line in LINE_END.split(text) if line.strip()])


def spaced_cells(line: str) -> list[str]:
    """The name and figures of a line such as "North pier 1,200 4.5%"; nothing for other lines."""
    words = line.split() if len(line) <= _LONGEST_LINE and not line.endswith((".", ",")) else []
    cut = len(words)
    while cut > 1 and _VALUE.fullmatch(words[cut - 1]):
        cut -= 1
    if cut == len(words) or cut > LONGEST_NAME:
        return []
    return [" ".join(words[:cut]).strip("-*•: "), *words[cut:]]


def _of_records(source: str, records: Sequence[Record]) -> Iterator[Table]:
    alike: dict[tuple[tuple[str, ...], ...], list[list[str]]] = defaultdict(list)
    for record in records:
        cells = [field.value if isinstance(field.value, str) else "" for field in record.fields]
        alike[tuple(field.path for field in record.fields)].append(cells)
    for paths, rows in alike.items():
        if len(rows) > 1:
            yield Table(source, ["".join(path[-1:]) for path in paths], rows)


def _of_lines(source: str, lines: list[str]) -> Iterator[Table]:
    for is_piped, run in groupby(lines, key=lambda line: "|" in line):
        if not is_piped:
            for width, group in groupby(map(spaced_cells, run), key=len):
                if width and len(rows := list(group)) > 1:
                    yield Table(source, (), rows)
            continue
        piped = list(run)
        rules = [at for at, line in enumerate(piped) if at and TABLE_RULE.fullmatch(line[:200])]
        for rule, following in zip(rules, [*rules[1:], len(piped) + 1], strict=False):
            body = piped[rule + 1 : following - 1]
            yield Table(source, cells_of(piped[rule - 1]), [cells_of(line) for line in body])
