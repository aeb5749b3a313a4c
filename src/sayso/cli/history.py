"""What the commands that read or write the history share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import click

from sayso.cli.options import option_group
from sayso.cli.output import note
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
recording_options = option_group(record_option, *_LABELS)
selection_options = option_group(
    click.option(
        "--category", metavar="NAME", help="Only faults of this category, such as naming."
    ),
    click.option("--provider", metavar="NAME", help="Only this provider's answers."),
)
days_option = partial(
    click.option, "--timeframe", "days", type=click.IntRange(1, limits.DAYS), metavar="DAYS"
)
timeframe_option = days_option(
    default=30, show_default=True, help="How many days to go back, today among them."
)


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

        category = category and known_category(category)
        return summary(history, Period(days=days, provider=provider, category=category))


@contextmanager
def recorder(settings: "Settings", is_wanted: bool) -> Iterator[Recorder]:
    """Yield a function that records reports, and returns them with notes on repeated names."""
    if not is_wanted:
        yield lambda checked: [report for _, report in checked]
        return
    with open_history(settings) as history:
        from sayso.history.local_recorder import LocalRecorder

        recording = LocalRecorder(history, lambda message: note(f"warning: {message}"))
        yield recording.record
        recording.finish()
