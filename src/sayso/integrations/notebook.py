"""A report as the output of a notebook's cell."""

import re
from functools import cache
from pathlib import Path

from markupsafe import Markup

from sayso.core.report import Report
from sayso.integrations.agent_text import was_checked
from sayso.render.html.environment import environment, inlined

_TEMPLATES = Path(__file__).parent / "templates"
_MAX_FINDINGS = 50


def render_notebook(report: Report) -> str:
    template = environment(_TEMPLATES).get_template("notebook.html")
    is_vacuous = report.ok and not was_checked(report)
    return template.render(report=report, is_vacuous=is_vacuous, style=_style(), most=_MAX_FINDINGS)


@cache
def _style() -> Markup:
    """Return the style sheets, nested in one rule so that they affect only the report."""
    sheets = "".join(map(inlined, ("theme.css", "report.css", _TEMPLATES / "notebook.css")))
    nested = re.sub(r"(?m)^(?::root|body)\b", "&", sheets)
    return Markup(f".sayso-report {{\n{nested}}}")
