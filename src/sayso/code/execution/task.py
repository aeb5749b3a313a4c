"""A run as it is planned, in any language."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Protocol

from msgspec import Struct

from sayso.code.unknowns import NOT_RUN
from sayso.core.case import Case, Example
from sayso.core.code_results import Place, RunKind
from sayso.core.errors import UnavailableError
from sayso.core.report import CheckedPackage, Location, Unchecked
from sayso.core.unknowns import unknown_after
from sayso.input.lines import Line
from sayso.sandbox.environments.installing import NotInstallableError
from sayso.sandbox.interface import Job

MAX_PROGRAMS = 20


class SourceLine(Struct, frozen=True):
    """Where a line that runs is in the user's text."""

    line: int
    source: str
    cell: int | None = None
    quoted: bool = False


class RunScript(Struct, frozen=True, kw_only=True, eq=False):
    """A checked file or answer, as it is written into the sandbox."""

    path: str
    file: str | None
    lines: Sequence[str]
    rows: Sequence[SourceLine]
    is_excerpt: bool
    """An answer or a notebook, which may rely on names that it does not define."""
    is_test: bool = False
    statements: Sequence[tuple[int, int]] = ()
    """The first and last line of each statement, less its body."""
    code: str
    """Its text without the comments, and where possible without the strings."""
    runs_whole: Callable[[range], bool] = lambda _: False
    """Whether to reach these lines is to run all of them, unlike `ready and flagged()`."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def row(self, line: int) -> SourceLine:
        return self.rows[min(max(line, 1), len(self.rows)) - 1]

    def statement(self, line: int) -> range:
        around = [(first, last) for first, last in self.statements if first <= line <= last]
        first, last = max(around, default=(line, line))
        return range(first, last + 1)

    def locate(self, line: int) -> Location:
        row = self.row(line)
        return whole_line(self.file, row.line, row.source, row.cell)

    def place(self, line: int) -> Place:
        row = self.row(line)
        return Place(self.file, row.line, row.line, row.cell)

    def lines_at(self, location: Location) -> list[int]:
        if location.file != self.file:
            return []
        cell, lines = location.cell, range(location.line, location.end_line + 1)
        return [at for at, row in enumerate(self.rows, 1) if row.cell == cell and row.line in lines]


class RunTask(Struct, frozen=True, kw_only=True, eq=False):
    """One job for the sandbox, with what is needed to interpret its result."""

    kind: RunKind
    name: str
    runtime: str
    job: Job
    scripts: Mapping[str, RunScript]
    anchor: Location
    """Where to report a failure that has no line of its own."""
    example: Example | None = None
    calls_function: bool = False
    as_checked: bool = False
    """It has the Python and the releases that the static check assumed, and mocks nothing."""
    importable: frozenset[str] = frozenset()
    """Top-level modules that are whole here, so that a failure to import from one is real."""


class PackageChecks(Struct, frozen=True):
    """What the static check learned about packages."""

    packages: Sequence[CheckedPackage]
    withheld: frozenset[str]


class RunPlan(Struct):
    tasks: list[RunTask] = []
    unchecked: list[Unchecked] = []

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Record a missing interpreter or dependency as unchecked, and go on with other runs."""
        try:
            yield
        except UnavailableError as error:
            unknown = NOT_RUN if isinstance(error, NotInstallableError) else unknown_after(error)
            self.unchecked.append(unknown.entry(f"the run of {name}", reason=str(error)))


class Planner(Protocol):
    def plan(self, case: Case, checks: PackageChecks) -> RunPlan: ...


def whole_line(file: str | None, line: int, source: str, cell: int | None = None) -> Location:
    start = len(source) - len(source.lstrip())
    end = max(start + 1, len(source.rstrip()))
    return Line(source, line, 0, source, cell).locate(file, start, end)


def name_of(script: RunScript) -> str:
    return script.file or "the answer"


def free_path(stem: str, suffix: str, taken: Iterable[str]) -> str:
    names = set(taken)
    while f"{stem}.{suffix}" in names:
        stem += "_"
    return f"{stem}.{suffix}"


def first_programs(scripts: Sequence[RunScript], plan: RunPlan) -> Sequence[RunScript]:
    if len(scripts) > MAX_PROGRAMS:
        reason = f"at most {MAX_PROGRAMS} of a project are run; name the others to run them"
        places = [each.locate(1) for each in scripts[MAX_PROGRAMS:]]
        plan.unchecked.append(NOT_RUN.entry(f"{len(places)} programs", *places, reason=reason))
    return scripts[:MAX_PROGRAMS]
