"""Splits code into its functions and what lies outside them. Comments are no evidence."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from sayso.core.report import Location

_DOES_NOTHING = re.compile(
    r"(?:pass|\.\.\.|[{}];?|raise NotImplemented.*|throw .*not implemented.*)?", re.I
)


class CodeLine(Struct, frozen=True):
    text: str
    location: Location


class CodeUnit(Struct, frozen=True, eq=False):
    name: str
    """Empty for the code outside any function."""
    lines: list[CodeLine]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def is_stub(self) -> bool:
        is_one_liner = len(self.lines) == 1 and not self.lines[0].text.endswith((":", "{"))
        body = (line.text for line in self.lines[1:] if not line.text.startswith(("def ", "@")))
        return bool(self.name) and not is_one_liner and all(map(_DOES_NOTHING.fullmatch, body))


def with_callees(unit: CodeUnit, units: Sequence[CodeUnit]) -> list[CodeUnit]:
    reached = [unit]
    for each in reached:
        names = set(re.findall(r"[\w$]+", each.text))
        reached += [other for other in units if other.name in names and other not in reached]
    return reached


def grouped_units(
    lines: Sequence[str],
    owners: Sequence[tuple[str, int]],
    locate: Callable[[int, int, int], Location],
) -> list[CodeUnit]:
    """Group lines by their owners, without the tests: what a test mentions is not implemented.

    An owner is a function's name and first row. Rows and columns count from 0.
    """
    grouped: dict[tuple[str, int], list[CodeLine]] = defaultdict(list)
    for row, (line, owner) in enumerate(zip(lines, owners, strict=True)):
        if line.strip():
            place = locate(row, len(line) - len(line.lstrip()), len(line.rstrip()))
            grouped[owner].append(CodeLine(line.strip(), place))
    units = (CodeUnit(name, found) for (name, _), found in grouped.items())
    return [unit for unit in units if not unit.name.startswith("test_")]
