"""Finds the machine's own Pythons and Node. A checked project has no say in this."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from sayso.core.errors import UnavailableError

_PYTHON_PROBE = (
    "import sys; print(sys.implementation.name, '%d.%d.%d' % sys.version_info[:3], "
    "getattr(sys, '_base_executable', sys.executable), sys.base_prefix, sep='\\n')"
)
_NODE_PROBE = "process.versions.node + '\\n' + process.execPath"
_MINORS = range(20, 6, -1)


class Interpreter(Struct, frozen=True):
    version: str
    executable: Path
    libraries: tuple[Path, ...]
    """Not its whole prefix, which may be the user's `~/.local`."""

    @property
    def series(self) -> str:
        return self.version.rpartition(".")[0]


def find_python(series: str, *, or_nearest: bool = False) -> Interpreter:
    """Find CPython of a series such as `3.12`: sayso's own, or one from PATH, uv or pyenv."""
    minor = int(series.partition(".")[2])
    others = sorted(_MINORS, key=lambda other: abs(other - minor)) if or_nearest else []
    for each in (series, *(f"3.{other}" for other in others)):
        if found := _python(each):
            return found
    raise UnavailableError(
        f"Python {series} is not installed; `uv python install {series}` installs it"
    )


def installed_pythons() -> list[Interpreter]:
    return [found for minor in reversed(_MINORS) if (found := _python(f"3.{minor}"))]


@cache
def find_node() -> Interpreter:
    for candidate in on_path("node"):
        if len(answer := _output_of(candidate, "-p", _NODE_PROBE)) == 2:
            executable = Path(answer[1]).resolve()
            return Interpreter(answer[0], executable, _libraries(executable.parent.parent))
    raise UnavailableError("Node is not installed, or not on PATH")


def on_path(name: str) -> Iterator[Path]:
    """Yield the matches on PATH, skipping relative entries, which lead into the project."""
    folders = (Path(folder) for folder in os.get_exec_path())
    return (each / name for each in folders if each.is_absolute() and _is_executable(each / name))


_found: dict[str, Interpreter] = {}


def _python(series: str) -> Interpreter | None:
    if series not in _found:
        for candidate in _candidates(series):
            answer = _output_of(candidate, "-I", "-S", "-c", _PYTHON_PROBE)
            if len(answer) == 4 and answer[0] == "cpython" and answer[1].startswith(f"{series}."):
                executable, prefix = Path(answer[2]).resolve(), Path(answer[3]).resolve()
                _found[series] = Interpreter(answer[1], executable, _libraries(prefix))
                break
    return _found.get(series)


def _candidates(series: str) -> Iterator[Path]:
    if series == "{}.{}".format(*sys.version_info):
        yield Path(sys.executable)
    name, home = f"python{series}", Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    # pyenv's shims are slow, and fail for every version but the selected ones.
    yield from (path for path in on_path(name) if path.parent.name != "shims")
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    for folder in (
        Path(os.environ.get("UV_PYTHON_INSTALL_DIR") or data / "uv/python"),
        Path(os.environ.get("PYENV_ROOT") or home / ".pyenv") / "versions",
    ):
        found = [path for path in _glob(folder, f"*/bin/{name}") if _is_executable(path)]
        yield from sorted(found, key=_numbers, reverse=True)
    yield from (path for path in on_path(name) if path.parent.name == "shims")


def _glob(folder: Path, pattern: str) -> list[Path]:
    try:
        return list(folder.glob(pattern))
    except OSError:
        return []


def _numbers(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path.parent.parent.name)]


def _is_executable(path: Path) -> bool:
    return os.access(path, os.X_OK) and not path.is_dir()


def _libraries(prefix: Path) -> tuple[Path, ...]:
    # A framework build on macOS keeps its library and its real executable beside `lib`.
    parts = (prefix / name for name in ("lib", "lib64", "Python", "Resources"))
    return tuple(part for part in parts if part.exists())


def _output_of(program: Path, *arguments: str) -> list[str]:
    try:
        done = subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd="/",
            timeout=30,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return []
    return done.stdout.splitlines()
