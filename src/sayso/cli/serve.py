"""`sayso serve`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from sayso.cli.options import setting_options


@click.command(short_help="Start the API, the proxy and the dashboard.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but loopback needs SAYSO_TOKEN.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--upstream",
    "upstreams",
    multiple=True,
    metavar="NAME=URL",
    help="A provider to relay at /proxy/NAME. May be repeated.",
)
@click.option(
    "--gate",
    is_flag=True,
    help="Hold back answers that fail or whose check fails, and with --min-coverage unverified "
    "ones too.",
)
@click.option(
    "--results",
    type=click.Path(path_type=Path),
    default="results",
    show_default=True,
    help="The folder of benchmark results for the leaderboard.",
)
@setting_options
def serve(
    host: str, port: int, upstreams: tuple[str, ...], gate: bool, results: Path, **given: Any
) -> None:
    """Check answers over HTTP or on their way from a provider, keep a history, and show it.

    The history is a SQLite file, or the PostgreSQL database at SAYSO_DATABASE_URL. Code from
    requests is run only with --run, whatever the settings say.

    Reading or changing the history needs a token. Without SAYSO_TOKEN one is generated, and a
    link that signs in is printed.
    """
    from sayso.core.config import load_settings
    from sayso.core.extras import require_extra

    require_extra("server", "`sayso serve`")
    from sayso.server import startup

    settings = load_settings(given | {"run": bool(given["run"])})
    startup.serve(settings, host, port, upstreams, gate, results, partial(click.echo, err=True))
