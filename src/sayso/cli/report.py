"""`sayso report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sayso.cli.history import selection_options, summary_of, timeframe_option
from sayso.cli.options import output_option
from sayso.cli.output import is_file_output, note, open_output

if TYPE_CHECKING:
    from sayso.history.analytics.summary import PeriodSummary

_FORMATS = click.Choice(["json", "html", "pdf"], case_sensitive=False)


@click.command(short_help="Write the history's figures as JSON, HTML or PDF.")
@click.option(
    "--format",
    "format_",
    type=_FORMATS,
    help="How to write it.  [default: by the name of the output, or json]",
)
@output_option("The file to write.  [default: standard output for json, else sayso-report.FORMAT]")
@selection_options
@timeframe_option
def report(
    format_: str | None, output: Path | None, category: str | None, provider: str | None, days: int
) -> None:
    """Write the rates, trends, providers, impact and recommendations of a period.

    `sayso code-quality-report --output FORMAT` is the same as `sayso report --format FORMAT`.
    """
    suffix = output.suffix[1:].lower() if output else ""
    format_ = format_ or (suffix if suffix in _FORMATS.choices else "json")
    content = _rendered(summary_of(days, provider, category), format_)
    output = output or Path("-" if format_ == "json" else f"sayso-report.{format_}")
    with open_output(output, (), private=True) as file:
        file.write(content)
    if is_file_output(output):
        note(f"Wrote {output}.")


@click.command()
@click.option("--output", "format_", type=_FORMATS, default="json", help="How to write it.")
@selection_options
@timeframe_option
@click.pass_context
def code_quality_report(context: click.Context, /, **options: Any) -> None:
    """Another name for `sayso report`."""
    context.invoke(report, **options)


def _rendered(summary: "PeriodSummary", format_: str) -> bytes:
    if format_ == "pdf":
        from sayso.render.history.pdf import render_pdf

        return render_pdf(summary)
    if format_ == "html":
        from sayso.render.history.page import render_page

        return render_page(summary).encode()
    from sayso.render.json import render_json

    return f"{render_json(summary)}\n".encode()
