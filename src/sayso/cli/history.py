"""What the commands that read or write the history share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from sayso.cli.options import Command, with_options
from sayso.core import limits

if TYPE_CHECKING:
    from sayso.core.case import Case
    from sayso.core.report import Report
    from sayso.core.settings import Settings
    from sayso.history.analytics.summary import PeriodSummary
    from sayso.history.database import HistoryStore

Recorder = Callable[[Sequence[tuple["Case", "Report"]]], list["Report"]]

record_option = click.option("--record", is_flag=True, help="Keep the result in the history.")
_LABELS = tuple(
    click.option(f"--{name}", metavar="NAME", help=f"With --record, the {name} to count it under.")
    for name in ("provider", "model", "task")
)
_SELECTION = (
    click.option(
        "--category", metavar="NAME", help="Only faults of this category, such as naming."
    ),
    click.option("--provider", metavar="NAME", help="Only this provider's answers."),
)
timeframe_option = click.option(
    "--timeframe",
    "days",
    type=click.IntRange(1, limits.DAYS),
    default=30,
    show_default=True,
    metavar="DAYS",
    help="How many days to go back, today among them.",
)


def recording_options(command: Command) -> Command:
    return with_options((record_option, *_LABELS), command)


def selection_options(command: Command) -> Command:
    return with_options(_SELECTION, command)


def open_history(settings: "Settings | None" = None) -> "HistoryStore":
    from sayso.core.config import load_settings
    from sayso.core.extras import require_extra

    require_extra("history", "the history")
    from sayso.history.database import HistoryStore

    return HistoryStore(settings or load_settings({}))


def summary_of(days: int, provider: str | None, category: str | None) -> "PeriodSummary":
    with open_history() as history:
        from sayso.history.analytics.summary import summary
        from sayso.history.categories import known_category
        from sayso.history.period import Period

        period = Period(
            days=days, provider=provider, category=category and known_category(category)
        )
        return summary(history, period)


@contextmanager
def recorder(settings: "Settings", is_wanted: bool) -> Iterator[Recorder]:
    """Yield a function that records reports, and returns them with notes on repeated names."""
    if not is_wanted:
        yield lambda checked: [report for _, report in checked]
        return
    with open_history(settings) as history:
        from sayso.history.local_recorder import LocalRecorder

        recording = LocalRecorder(history, _warn)
        yield recording.record
        recording.finish()


def _warn(message: str) -> None:
    from sayso.render.text import plain

    click.echo(plain(f"warning: {message}"), err=True)
