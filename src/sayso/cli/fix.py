"""`sayso fix`."""

from pathlib import Path
from typing import Any

import click

from sayso.cli.model_options import budget_options, checker_and_model
from sayso.cli.options import (
    PATH,
    output_option,
    prompt_option,
    setting_options,
    source_option,
    text_or_json_option,
)
from sayso.cli.output import files_in_settings, refuse_unwritable, show, show_exactly
from sayso.cli.status import status_of
from sayso.core.errors import InputError


@click.command(short_help="Repair a file, and show the diff.")
@click.argument("file", type=PATH)
@source_option
@prompt_option
@click.option("--write", is_flag=True, help="Change the file, and do not only show the diff.")
@click.option(
    "--model",
    "model_name",
    metavar="NAME",
    help="Send the file to this model, for the faults that have no certain repair.",
)
@budget_options
@text_or_json_option
@output_option("Write the diff or JSON here.")
@setting_options
def fix(
    file: Path,
    sources: tuple[Path, ...],
    prompt: str | None,
    write: bool,
    model_name: str | None,
    attempts: int,
    token_budget: int | None,
    format_: str,
    output: Path | None,
    **settings: Any,
) -> int:
    """Repair the faults in FILE whose right value is certain, and check the result again.

    With --model, the faults that remain go to a model, with the documentation of the APIs
    concerned. Its revision is taken only if it checks better and drops no working code.

    The diff goes to standard output, and what is fixed and what remains to standard error.

    The exit status is that of `sayso check` on the repaired text.
    """
    from msgspec.structs import replace

    from sayso.code.project.gather import gather
    from sayso.grounding.sources import read_sources
    from sayso.render.json import render_json
    from sayso.render.repair import render_diff, render_repair
    from sayso.repair.attempts import Budget
    from sayso.repair.diff import diff_of
    from sayso.repair.fixing import repair, repair_with_model
    from sayso.repair.saving import save

    if file.is_dir():
        raise InputError(f"{file} is a folder; name the one file to fix")
    case = replace(gather([file], ()).case, prompt=prompt, sources=read_sources(sources) or None)
    ((name, before),) = case.files.items()
    with checker_and_model(model_name, settings) as (checker, model):
        if checker._settings.run:
            from sayso.code.execution.data_files import with_data

            case = with_data(case, [file], checker._settings.exclude)
        refuse_unwritable(output, files_in_settings(checker._settings))
        repaired = repair(checker, case, name)
        if model:
            budget = Budget(attempts=attempts, tokens=token_budget)
            repaired = repair_with_model(checker, model, case, name, repaired, budget)
    diff = diff_of(file.as_posix(), before, repaired.text)
    output_error: Exception | None = None
    try:  # A model's work is lost only if it can be neither shown nor saved.
        if format_ == "json":
            show(render_json(repaired), output, (file, *sources))
        else:
            show_exactly(diff, output, (file, *sources), render_diff)
    except (BrokenPipeError, InputError) as error:
        output_error = error
    if write and diff:
        save(file, before, repaired.text)
    if output_error:
        raise output_error
    click.echo(render_repair(repaired, str(file), write), err=True)
    return status_of(repaired.report.decision)
