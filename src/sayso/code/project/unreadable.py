"""Files of a case that could not be read: their entries, and stand-ins for the rest of the case."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sayso.code.languages.javascript import kinds as javascript
from sayso.code.languages.python.project.layout import UNKNOWN_MODULE
from sayso.code.unknowns import UNREADABLE
from sayso.core.case import Case
from sayso.core.report import Location, Unchecked
from sayso.input.file_kinds import is_manifest
from sayso.input.languages import NOT_READ


def unreadable_file(path: str, reason: str) -> Unchecked:
    start = Location(file=path, line=1, column=1, end_line=1, end_column=1, snippet="")
    return UNREADABLE.entry(path, start, reason=reason)


def with_stand_ins(case: Case) -> Case:
    """The case in which no import is called missing because its file could not be read."""
    if not case.unreadable:
        return case
    return replace(case, context={**case.context, **dict(stand_ins(case.unreadable))})


def stand_ins(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    for path in paths:
        if is_manifest(path):
            yield path, NOT_READ
        elif path.endswith((".py", ".pyi")):
            yield path, UNKNOWN_MODULE
        elif javascript.is_checked(path):
            yield path, ""  # As for any JavaScript file whose contents are not known.
