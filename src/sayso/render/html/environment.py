"""The one Jinja environment. It escapes everything, so checked text stays text."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sayso.core.version import __version__
from sayso.core.wording import count
from sayso.render import numbers, text
from sayso.render.coverage import coverage_line
from sayso.render.html import locations

STATIC = Path(__file__).parent / "static"
_TEMPLATES = Path(__file__).parent / "templates"


@cache
def environment(*folders: Path) -> Environment:
    """Return the environment, which looks in `folders` and then in the shared templates."""
    pages = Environment(
        loader=FileSystemLoader([*folders, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters |= {
        "percent": numbers.percent,
        "number": numbers.number,
        "words": numbers.words,
        "counted": count,
        "ticked": _with_code,
    }
    pages.globals |= {
        "version": __version__,
        "inlined": inlined,
        "decision_labels": text.DECISION_LABELS,
        "summary_of": text.summary_of,
        "tally_of": text.tally,
        "coverage_line": coverage_line,
        "describe_location": locations.describe_location,
        "not_checked": locations.not_checked,
    }
    return pages


def _with_code(sentence: str) -> Markup:
    """Escape a sentence, and set the text in backticks as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(sentence))))


@cache
def inlined(name: str | Path) -> Markup:
    """Return one of our style sheets or scripts, for inlining in a standalone page."""
    return Markup((STATIC / name).read_text(encoding="utf-8"))
