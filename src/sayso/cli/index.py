"""`sayso index`."""

from pathlib import Path

import click

from sayso.cli.options import PATH, output_option
from sayso.cli.output import open_output, show, translating_write_errors
from sayso.cli.status import PASSED
from sayso.core.errors import InputError


@click.command(short_help="Count how often a corpus calls each API.")
@click.argument("folders", nargs=-1, required=True, type=PATH)
@output_option("Write the index here, for the `api_index` setting, and leave your own as it is.")
def index(folders: tuple[Path, ...], output: Path | None) -> int:
    """Count the calls of each library API in a corpus of code, replacing the last count.

    Checks then rate each API as of high (101 calls or more), medium or low (10 or fewer)
    frequency. One of low frequency makes the risk high, which asks for review.
    """
    from collections import Counter

    from sayso.code.call_counts import count_calls
    from sayso.code.project.gather import gather
    from sayso.code.risk.api_index import ApiIndex, encoded, frequency_of, index_path
    from sayso.core.config import load_settings

    settings = load_settings({})
    counts = count_calls((gather([each], settings.exclude).case for each in folders), settings)
    if not counts:
        raise InputError(f"no index was written: {', '.join(map(str, folders))} calls no library")
    path = output or index_path(settings)
    with translating_write_errors(path, ()):
        path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path, ()) as file:
        file.write(encoded(ApiIndex(counts=counts)))
    bands = Counter(map(frequency_of, counts.values()))
    show(
        f"Counted {counts.total():,} calls of {len(counts):,} APIs: {bands['high']:,} of high, "
        f"{bands['medium']:,} of medium and {bands['low']:,} of low frequency.\nWrote {path}."
    )
    return PASSED
