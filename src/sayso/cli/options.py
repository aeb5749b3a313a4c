"""Options that several commands share."""

import os
import stat
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from sayso.cli.reads import record_reads

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
"""A path that click does not validate. The code that opens it reports errors in one line."""


def is_piped() -> bool:
    """Whether standard input is a pipe or a file, and not a terminal or the null device."""
    return sys.stdin is not None and not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)


def format_option(*formats: str, about: str) -> Callable[[Command], Command]:
    """Return a `--format` option whose default is the first format."""
    choices = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format", "format_", type=choices, default=formats[0], show_default=True, help=about
    )


def output_option(about: str) -> Callable[[Command], Command]:
    return click.option("--output", type=PATH, help=about, callback=protect_inputs)


def protect_inputs(_: click.Context, __: click.Parameter, output: Path | None) -> Path | None:
    """Start recording reads, so that the output cannot overwrite an input."""
    if output is not None:
        record_reads()
    return output


def report_options(command: Command) -> Command:
    formats = ("text", "json", "sarif", "markdown", "github")
    how = format_option(*formats, about="How to write the report.")
    return how(output_option("Write the report to this file.")(command))


def text_or_json_option(command: Command) -> Command:
    return format_option("text", "json", about="For people, or for programs.")(command)


source_option = click.option(
    "--source",
    "sources",
    multiple=True,
    type=PATH,
    help="A file or folder that the answer should be based on. May be repeated.",
)
prompt_option = click.option(
    "--prompt", metavar="TEXT", help="The question or task that was answered."
)

# Each of the rest sets the setting of its name.
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(["critical", "high", "medium", "low", "info"], case_sensitive=False),
    help="Fail on any finding this severe, whatever the score.",
)
python_version_option = click.option(
    "--python-version", metavar="3.N", help="Check for this Python, whatever the project says."
)
min_coverage_option = click.option(
    "--min-coverage",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="Approve only if this share of the claims, from 0 to 1, could be checked.",
)
offline_option = click.option(
    "--offline", is_flag=True, default=None, help="Use only the cache; list the rest unchecked."
)
_SETTINGS = (
    fail_on_option,
    min_coverage_option,
    click.option(
        "--strict",
        is_flag=True,
        default=None,
        help="Report every type error, not only the certain ones, and reject on any.",
    ),
    click.option(
        "--run", is_flag=True, default=None, help="Run the code and its tests in a sandbox."
    ),
    click.option(
        "--memory",
        type=click.IntRange(1),
        metavar="MB",
        help="The memory that a run may use beyond its imports.  [default: 128]",
    ),
    python_version_option,
    click.option(
        "--detector",
        metavar="NAME",
        help="What checks prose against sources: fast, full, judge, hhem, minicheck or "
        "lettucedetect.",
    ),
    click.option(
        "--profile",
        metavar="NAME",
        help="A profile, such as medical, or the TOML file of a citation profile.",
    ),
    offline_option,
)


def setting_options(command: Command) -> Command:
    return with_options(_SETTINGS, command)


def with_options(options: Sequence[Callable[[Command], Command]], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
