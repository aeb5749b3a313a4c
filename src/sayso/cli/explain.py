"""`sayso check --explain`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sayso.core.errors import InputError

if TYPE_CHECKING:
    from sayso.core.case import Case
    from sayso.core.claims import Claim


class ExplainedLine(NamedTuple):
    """A line of one of a case's texts."""

    file: str | None
    line: int


def target_of(given: str, case: "Case", shown: Mapping[str, str]) -> ExplainedLine:
    """Parse `[FILE:]LINE`. The file is optional when only one text is checked."""
    from sayso.core.text import split_lines

    path, _, number = given.rpartition(":")
    if not number.isdecimal() or not 0 < len(number.lstrip("0")) < 10:
        raise InputError(f"--explain takes a line or FILE:LINE, such as app.py:12, not `{given}`")
    file, line = _file_at(path, case, shown), int(number)
    text = case.files[file] if file else case.response or ""
    if line > (last := len(split_lines(text.rstrip()))):
        raise InputError(f"--explain names line {line}, and the text ends at line {last}")
    return ExplainedLine(file, line)


def _file_at(path: str, case: "Case", shown: Mapping[str, str]) -> str | None:
    if not path:
        if not case.response and len(case.files) != 1:
            raise InputError("--explain needs FILE:LINE when several files are checked")
        return None if case.response else next(iter(case.files))
    for name in case.files:
        if Path(shown[name]).resolve() == Path(path).resolve():
            return name
    raise InputError(f"--explain names {path}, which is not among the files that are checked")


def render_explained_line(
    claims: Sequence["Claim"], target: ExplainedLine, shown: Mapping[str, str], as_json: bool
) -> str:
    import msgspec
    from msgspec.structs import replace

    from sayso.core.unchecked import reading_order
    from sayso.render.explanation import explanation_of, render_explanations

    path = shown.get(target.file or "")
    found = [
        replace(claim, location=replace(at, file=path, snippet=""))
        for claim in claims
        if (at := claim.location).file == target.file and at.line <= target.line <= at.end_line
    ]
    found.sort(key=lambda claim: reading_order(claim.location))
    if as_json:
        return msgspec.json.format(msgspec.json.encode(list(map(explanation_of, found))).decode())
    return render_explanations(found, f"{path or '<input>'}:{target.line}")
