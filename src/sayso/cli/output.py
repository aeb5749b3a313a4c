"""Where a command's output goes, and reports in each format."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from sayso.cli.reads import was_read
from sayso.core.errors import InputError, cannot

if TYPE_CHECKING:
    from sayso.core.report import Report
    from sayso.core.settings import Settings

Inputs = Sequence[Path]
"""Files that the output must not overwrite, besides those that the command has read."""


def render_report(report: "Report", format_: str, texts: dict[str | None, str]) -> str:
    match format_:
        case "json":
            from sayso.render.json import render_json

            return render_json(report)
        case "sarif":
            from sayso.render.sarif import render_sarif

            return render_sarif(report)
        case "github":
            from sayso.render.github import render_github

            return render_github(report)
        case "markdown":
            from sayso.render.markdown import render_markdown

            return render_markdown(report)
    from sayso.render.text import render_text

    return render_text(report, texts)


def note(text: str) -> None:
    """Print one line to standard error, with control characters replaced."""
    from sayso.render.text import plain

    click.echo(plain(text), err=True)


def show(text: str, path: Path | None = None, inputs: Inputs = ()) -> None:
    """Write rendered text. Colours are kept only for a terminal."""
    if is_file_output(path):
        with open_output(path, inputs) as file:
            file.write(f"{click.unstyle(text)}\n".encode(errors="backslashreplace"))
    else:
        with translating_write_errors(None, ()):
            click.echo(text)


def show_exactly(text: str, path: Path | None, inputs: Inputs, shown: Callable[[str], str]) -> None:
    """Write the text unchanged to a file or a pipe, or through `shown` to a terminal."""
    if not is_file_output(path) and sys.stdout and sys.stdout.isatty():
        click.echo(shown(text), nl=False)
        return
    with open_output(path, inputs) as file:
        file.write(text.encode(errors="surrogateescape"))


@contextmanager
def open_output(path: Path | None, inputs: Inputs, private: bool = False) -> Iterator[BinaryIO]:
    """Open the output. An existing file is replaced only once the new one is complete."""
    with translating_write_errors(path, inputs):
        if not path or not is_file_output(path):
            yield (stream := standard_output())
            stream.flush()
        elif _can_replace(path):
            from sayso.core.files import atomic_writer

            with atomic_writer(path.resolve(), private) as file:
                yield file
        else:
            with path.open("wb") as file:
                yield file


def refuse_overwriting(path: Path | None, inputs: Inputs) -> None:
    """Raise InputError if the output is among the inputs, or the files that were read so far."""
    if path and is_file_output(path) and os.path.isfile(path) and was_read(path, inputs):  # noqa: PTH113
        raise InputError(f"the output would overwrite the input {path}; write it somewhere else")


def refuse_unwritable(path: Path | None, inputs: Inputs) -> None:
    """Raise InputError if the output cannot be written. Call it before paying for a model."""
    with translating_write_errors(path, inputs):
        if path and is_file_output(path):
            is_new = not path.exists()
            path.open("a").close()
            if is_new:
                path.resolve().unlink()


@contextmanager
def translating_write_errors(path: Path | None, inputs: Inputs) -> Iterator[None]:
    try:
        refuse_overwriting(path, inputs)
        yield
    except BrokenPipeError:
        raise  # The reader closed the pipe, and the command ends quietly.
    except OSError as error:
        raise cannot("write", path if is_file_output(path) else "standard output", error) from error


def files_in_settings(settings: "Settings") -> list[Path]:
    """Return the input files that the settings name, which may not have been read yet."""
    from sayso.code.risk.api_index import index_path

    names = (settings.agents.ledger, settings.agents.key_file, settings.citation_profile)
    return [index_path(settings), *(Path(name).expanduser() for name in names if name)]


def is_file_output(path: Path | None) -> bool:
    """Whether the path is a file, and not standard output."""
    return path is not None and str(path) != "-"


def standard_output() -> BinaryIO:
    if sys.stdout is None:
        raise InputError("standard output is closed")
    return sys.stdout.buffer


def _can_replace(path: Path) -> bool:
    """Whether the path can be replaced atomically: not a device, a pipe or an open descriptor."""
    if path.absolute().as_posix().startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return False
    if not os.path.lexists(path):
        return True
    return path.is_file() and all(os.access(at, os.W_OK) for at in (path, path.resolve().parent))
