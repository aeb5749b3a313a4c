"""The daily trend, drawn by matplotlib."""

import io
import threading
from datetime import date
from math import nan
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from sayso.history.analytics.overview import Overview

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = {"accent": "#4a47d8", "muted": "#5a6476", "line": "#e2e5eb"}
"""By the names of the theme's CSS variables, which replace them in a page."""
_MARGIN_INCHES = 0.5
_MAX_DOTS = 45
_lock = threading.Lock()
"""matplotlib's settings and font cache are shared."""


def margin_of(width: float) -> float:
    """Return the share of a chart's width that is left of the plot."""
    return _MARGIN_INCHES / width


def trend_svg(view: Overview, width: float) -> Markup:
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    svg = _rendered(view, width, format="svg", metadata=no_metadata).decode()
    for name, colour in _COLOURS.items():
        svg = svg.replace(colour, f"var(--{name})")
    return Markup(svg[svg.index("<svg") :])


def trend_png(view: Overview, width: float) -> bytes:
    return _rendered(view, width, format="png", dpi=200)


def _rendered(view: Overview, width: float, **options: Any) -> bytes:
    from matplotlib import rc_context

    buffer = io.BytesIO()
    with _lock, rc_context({"svg.fonttype": "none", "text.parse_math": False, "font.size": 9}):
        _figure(view, width).savefig(buffer, transparent=True, **options)
    return buffer.getvalue()


def _figure(view: Overview, width: float) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    days = [date.fromisoformat(each.name) for each in view.trend]
    at = range(len(days))
    rates, lows, highs = (
        [getattr(each, name) if each.total else nan for each in view.trend]
        for name in ("rate", "low", "high")
    )
    figure = Figure(figsize=(width, 2.7))
    axes = figure.add_axes((margin_of(width), 0.11, 1 - margin_of(width), 0.84))
    accent, muted = _COLOURS["accent"], _COLOURS["muted"]
    axes.fill_between(at, lows, highs, color=accent, alpha=0.14, linewidth=0)
    axes.plot(at, rates, color=accent, linewidth=1.8)
    # A day between two empty ones has no line and no band.
    totals = [each.total for each in view.trend]
    alone = [i for i in at if totals[i] == sum(totals[max(0, i - 1) : i + 2])]
    bottoms, tops = [lows[i] for i in alone], [highs[i] for i in alone]
    axes.vlines(alone, bottoms, tops, accent, alpha=0.25, lw=6)
    dotted = at if len(days) <= _MAX_DOTS else alone
    axes.plot(dotted, [rates[i] for i in dotted], "o", color=accent, markersize=3.5, clip_on=False)
    for turn, change in enumerate(each for each in view.version_changes if each.day in days):
        place = days.index(change.day)
        axes.axvline(place, color=muted, linestyle=(0, (3, 3)), linewidth=0.9)
        is_late = place > 0.85 * len(days)
        axes.annotate(
            f"v{change.version}",
            (place, 0.98 - 0.08 * (turn % 2)),  # Neighbours would overlap on one level.
            xycoords=axes.get_xaxis_transform(),
            xytext=(-4 if is_late else 4, 0),
            textcoords="offset points",
            color=muted,
            ha="right" if is_late else "left",
            va="top",
        )
    step = -(-len(days) // max(1, round(width * 0.8)))
    ticks = at[step // 2 :: step]
    axes.set_xticks(ticks, [f"{days[i]:%b} {days[i].day}" for i in ticks])
    axes.set_xlim(-0.5, len(days) - 0.5)
    axes.set_ylim(0, min(1, 1.15 * max([0.04, *(each.high for each in view.trend if each.total)])))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", color=_COLOURS["line"], linewidth=0.8)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, pad=6, labelcolor=muted)
    axes.spines[:].set_visible(False)
    return figure
