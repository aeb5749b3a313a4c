"""`sayso generate`."""

from pathlib import Path
from typing import Any

import click

from sayso.cli.model_options import budget_options, checker_and_model
from sayso.cli.options import (
    count_option,
    output_option,
    setting_options,
    source_option,
    text_or_json_option,
)
from sayso.cli.output import files_in_settings, is_file_output, refuse_unwritable, show_exactly
from sayso.cli.status import status_of
from sayso.core.errors import InputError


@click.command(short_help="Ask a model, and have it correct what the check finds.")
@click.argument("task")
@click.option("--model", "model_name", required=True, metavar="NAME", help="The model to ask.")
@source_option
@budget_options
@count_option("--reply-tokens", "The most tokens in one reply.", default=1024, show_default=True)
@text_or_json_option
@output_option("Write to this file.")
@setting_options
def generate(
    task: str,
    model_name: str,
    sources: tuple[Path, ...],
    attempts: int,
    token_budget: int | None,
    reply_tokens: int,
    format_: str,
    output: Path | None,
    **settings: Any,
) -> int:
    """Have a model write code for TASK, or with --source prose, until it passes the check.

    After a faulty answer the model gets the findings, and the real documentation of each API that
    is faulty, rare or written without confidence. The best answer goes to standard output, and
    the result of each attempt goes to standard error. --format json gives every attempt in full.

    Exits 0 when an answer passed, 1 when the best one needs review, 2 on bad input, 3 when the
    model or a source of truth was unavailable, and 4 when too little of it could be checked.
    """
    from sayso.core.case import Case
    from sayso.grounding.sources import read_sources
    from sayso.render.json import render_json
    from sayso.render.repair import render_generation, render_lines
    from sayso.repair import generation

    case = Case(prompt=task, sources=read_sources(sources) or None)
    budget = generation.Budget(attempts=attempts, tokens=token_budget, reply_tokens=reply_tokens)
    with checker_and_model(model_name, settings) as (checker, model):
        assert model
        refuse_unwritable(output, files_in_settings(checker._settings))
        result = generation.generate(checker, model, case, budget=budget, folder=Path.cwd())
    text = (render_json(result) if format_ == "json" else result.best.text.rstrip("\n")) + "\n"
    try:
        show_exactly(text, output, sources, render_lines)
    except InputError:
        if is_file_output(output):  # The answer is paid for, so it is not dropped.
            show_exactly(text, None, (), render_lines)
        raise
    click.echo(render_generation(result), err=True)
    return status_of(result.decision)
