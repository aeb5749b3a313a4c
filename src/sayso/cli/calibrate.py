"""`sayso calibrate`."""

from pathlib import Path
from typing import Any

import click

from sayso.cli.options import PATH, flag_option
from sayso.cli.output import show
from sayso.cli.status import PASSED


@click.command(short_help="Fit the grounding cutoffs to your own labelled answers.")
@click.argument("labelled", type=PATH)
@click.option("--detector", metavar="NAME", help="The detector to fit them for.")
@click.option(
    "--miss-cost",
    type=click.FloatRange(0.01, 100),
    default=3,
    show_default=True,
    help="How many false alarms are as bad as one missed fault.",
)
@flag_option("--offline", "Use only a cached model.")
def calibrate(labelled: Path, miss_cost: float, **settings: Any) -> int:
    """Fit the cutoffs of a detector, and print them as a table for sayso.toml.

    LABELLED holds one case a line, each with `response`, `sources` and
    `"expect": {"faulty": true}` or `false`.
    """
    from sayso.core.cache import Cache
    from sayso.core.config import load_settings
    from sayso.grounding.calibration import calibrated
    from sayso.render.grounding import calibration_table

    loaded = load_settings(settings)
    show(calibration_table(calibrated(labelled, loaded, Cache(loaded.home), miss_cost)))
    return PASSED
