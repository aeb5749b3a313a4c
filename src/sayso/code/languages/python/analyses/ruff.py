"""One run of ruff over many programs, in the background."""

import os
import sysconfig
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from threading import Thread

import msgspec
from msgspec import Struct

from sayso.code.tools.child_process import output_of
from sayso.code.tools.versions import require_supported
from sayso.core.errors import UnavailableError
from sayso.core.programs import find_program
from ..parse.program import Program


class _Position(Struct):
    row: int
    column: int


class RuffDiagnostic(Struct):
    code: str | None
    name: str
    message: str
    filename: str
    location: _Position
    end_location: _Position

    @property
    def span(self) -> tuple[int, int, int, int]:
        """The position, as `Program.span` takes it."""
        start, end = self.location, self.end_location
        return start.row, start.column - 1, end.row, end.column - 1


Diagnostics = dict[Program, list[RuffDiagnostic]]


def start_ruff(
    programs: Sequence[Program], codes: Sequence[str], timeout: float
) -> Future[Diagnostics]:
    """Start ruff in a thread. The future raises UnavailableError if ruff failed."""
    future: Future[Diagnostics] = Future()

    def work() -> None:
        try:
            future.set_result(_run(programs, codes, timeout))
        except Exception as error:
            future.set_exception(error)

    Thread(target=work).start()
    return future


def _run(programs: Sequence[Program], codes: Sequence[str], timeout: float) -> Diagnostics:
    # Ruff sees numbered copies, so nothing of the checked project can configure it.
    command = [_verified(_executable(), timeout), "check", "--isolated", "--ignore-noqa"]
    command += ["--no-cache", "--exit-zero", "--no-respect-gitignore", "--target-version=py314"]
    command += ["--output-format=json", f"--select={','.join(codes)}"]
    command += ["--config=lint.fixable=[]", "."]
    variables = {name: value for name, value in os.environ.items() if not name.startswith("RUFF_")}
    try:
        with tempfile.TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as scratch:
            for number, program in enumerate(programs):
                Path(scratch, f"{number}.py").write_bytes("\n".join([*program.lines, ""]).encode())
            printed = output_of("ruff", command, timeout, variables, folder=scratch)
        diagnostics = msgspec.json.decode(printed, type=list[RuffDiagnostic])
    except (OSError, msgspec.DecodeError) as error:
        raise UnavailableError(f"ruff could not be run: {error}") from error
    found: Diagnostics = defaultdict(list)
    for diagnostic in diagnostics:
        found[programs[int(Path(diagnostic.filename).stem)]].append(diagnostic)
    return found


def _verified(executable: str, timeout: float) -> str:
    try:
        changed_at = Path(executable).stat().st_mtime_ns
    except OSError as error:
        raise UnavailableError(f"ruff could not be run: {error}") from error
    require_supported("ruff", _version(executable, changed_at, timeout))
    return executable


@cache
def _version(executable: str, changed_at: int, timeout: float) -> str:
    """Return ruff's version. `changed_at` keys the cache, as ruff may be replaced meanwhile."""
    printed = output_of("ruff", [executable, "--version"], timeout, os.environ)
    return printed.decode(errors="replace")


def _executable() -> str:
    if beside := find_program("ruff", [sysconfig.get_path("scripts")]):
        return str(beside)
    try:
        from ruff import find_ruff_bin  # type: ignore[import-untyped]

        return str(find_ruff_bin())
    except (ImportError, FileNotFoundError) as error:
        raise UnavailableError("ruff is missing; reinstall sayso") from error
