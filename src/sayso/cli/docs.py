"""`sayso docs`."""

from pathlib import Path
from typing import Any

import click

from sayso.cli.options import offline_option, python_version_option, text_or_json_option
from sayso.cli.output import show
from sayso.cli.status import BLOCKED, INCOMPLETE, PASSED


@click.command(short_help="Print an API's documentation from the release in use.")
@click.argument("name")
@text_or_json_option
@python_version_option
@offline_option
def docs(name: str, format_: str, **settings: Any) -> int:
    """Print the signature, description and examples of NAME, without importing its package.

    NAME is such as pandas.DataFrame.merge, npm:zod#ZodString.email or node:fs#readFile. The
    release is the one that this project pins, or the one given as in numpy.isin@1.26 and
    npm:zod@3#string. For a name that does not exist, it prints when it was removed and what to use
    instead.

    Exits 0 when the name exists, 1 when it does not, and 3 when that cannot be checked.
    """
    from sayso.engine import Checker
    from sayso.render.documentation import render_documentation
    from sayso.render.json import render_json
    from sayso.repair.documentation import documentation_in

    with Checker(**settings) as checker:
        page = documentation_in(checker, name, Path.cwd())
    show(render_json(page) if format_ == "json" else render_documentation(page))
    return {"found": PASSED, "absent": BLOCKED, "unknown": INCOMPLETE}[page.status]
