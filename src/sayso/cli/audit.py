"""`sayso audit`."""

import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import click

from sayso.cli.history import recorder, recording_options
from sayso.cli.options import PATH, fail_on_option, is_piped, min_coverage_option, report_options
from sayso.cli.output import files_in_settings, refuse_overwriting, render_report, show
from sayso.cli.status import status_of
from sayso.core.errors import InputError


@click.command(short_help="Check an agent's reports against its own tool calls.")
@click.argument(
    "transcript", type=click.Path(path_type=Path, readable=False, allow_dash=True), required=False
)
@click.option("--last", is_flag=True, default=None, help="Audit only the final turn's report.")
@click.option("--prompt", metavar="TEXT", help="The task, where the log does not hold it.")
@click.option("--repo", type=PATH, help="A folder in which to look for cited files and lines.")
@click.option(
    "--require-citations", is_flag=True, default=None, help="Ask for [Task #N] on every claim."
)
@click.option(
    "--ledger", type=PATH, help="A guard's ledger. TRANSCRIPT is then a report to check against it."
)
@click.option("--key-file", type=PATH, help="A file with the key of a keyed ledger.")
@report_options
@recording_options
@fail_on_option
@min_coverage_option
def audit(
    transcript: Path | None,
    prompt: str | None,
    format_: str,
    output: Path | None,
    record: bool,
    provider: str | None,
    model: str | None,
    task: str | None,
    fail_on: str | None,
    min_coverage: float | None,
    **own: Any,
) -> int:
    """Show which of an agent's claims its log supports, contradicts or never tests.

    The log's format is detected from its content. With `-` or no file, it is read from a pipe.
    Exit statuses are those of `sayso check`.
    """
    from sayso.core.case import Case
    from sayso.core.config import load_settings
    from sayso.engine import audit_log

    if transcript is None and not is_piped():
        raise InputError("nothing to audit: name an agent's log, or pipe one in")
    transcript = transcript or Path("-")
    given = {name: value for name, value in own.items() if value is not None}
    settings = load_settings({"fail_on": fail_on, "min_coverage": min_coverage, "agents": given})
    with recorder(settings, record) as record_all, _lines_of(transcript) as lines:
        refuse_overwriting(output, files_in_settings(settings))
        name = None if str(transcript) == "-" else transcript.as_posix()
        case = Case(prompt=prompt, provider=provider, model=model, task=task)
        [report] = record_all([(case, audit_log(lines, name, prompt, settings))])
    show(render_report(report, format_, {}), output)
    return status_of(report.decision)


def _lines_of(path: Path) -> AbstractContextManager[Iterator[str]]:
    from sayso.agents.sources import lines_of_stream, opened

    if str(path) != "-":
        return opened(path)
    if sys.stdin is None or not isinstance(sys.stdin.buffer, io.BufferedReader):
        raise InputError("standard input is closed")
    return nullcontext(lines_of_stream(sys.stdin.buffer, "standard input"))
