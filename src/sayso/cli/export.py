"""`sayso export`."""

from pathlib import Path

import click

from sayso.cli.history import days_option, open_history, selection_options
from sayso.cli.options import output_option
from sayso.cli.output import open_output


@click.command(short_help="Write the history as JSON Lines or CSV.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["jsonl", "csv"], case_sensitive=False),
    help="Whole records, or a row for each finding.  [default: by the output's name, or jsonl]",
)
@output_option("The file to write.")
@selection_options
@days_option(help="Only this many days.")
def export(
    format_: str | None,
    output: Path | None,
    category: str | None,
    provider: str | None,
    days: int | None,
) -> None:
    """Write every recorded interaction, newest first, with its report and reviews.

    Only its owner can read the file.
    """
    format_ = format_ or (output.suffix[1:].lower() if output else None)
    with open_history() as history:
        from sayso.core.files import make_private
        from sayso.history import export as exporting
        from sayso.history.queries import Filter

        wanted = Filter(category=category, provider=provider, days=days)
        chunks = exporting.export(history, wanted, "csv" if format_ == "csv" else "jsonl")
        with open_output(output, [Path(history.name)], private=True) as file:
            make_private(file)
            file.writelines(chunks)
