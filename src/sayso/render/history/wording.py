"""The sentences that every format uses."""

from sayso.core.service import Impact
from sayso.history.period import Period
from sayso.history.rates import Rate
from sayso.render.numbers import percent

QUALITY = (
    "Out of 100. Faults take off points by severity, so a faulty answer may keep most of them."
)


def describe_period(period: Period) -> str:
    days = "today" if period.days == 1 else f"the last {period.days:,} days"
    provider = f", from {period.provider}" if period.provider else ""
    return days + provider


def rate_title(period: Period) -> str:
    return f"{period.category.capitalize()} faults" if period.category else "Hallucination rate"


def interval(rate: Rate) -> str:
    return f"{percent(rate.low)} to {percent(rate.high)}" if rate.total else "–"


def assumptions(impact: Impact) -> str:
    return (
        f"Assumes that a fault which nobody catches takes {impact.critical_hours:g} h if critical, "
        f"{impact.high_hours:g} h if high, {impact.medium_hours:g} h if medium and "
        f"{impact.low_hours:g} h if low, at {impact.hourly_rate:,g} {impact.currency} an hour. "
        "The impact setting changes this."
    )
