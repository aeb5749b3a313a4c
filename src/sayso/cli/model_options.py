"""What `sayso generate` and `sayso fix --model` share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import click

from sayso.cli.options import Command

if TYPE_CHECKING:
    from sayso.engine import Checker
    from sayso.llm.interface import Model


def budget_options(command: Command) -> Command:
    attempts = click.option(
        "--attempts",
        type=click.IntRange(1, 20),
        default=3,
        show_default=True,
        metavar="N",
        help="The most calls of the model.",
    )
    tokens = click.option(
        "--token-budget",
        type=click.IntRange(1),
        metavar="N",
        help="The most tokens for all prompts and replies together.",
    )
    return attempts(tokens(command))


@contextmanager
def checker_and_model(
    name: str | None, flags: dict[str, Any]
) -> Iterator[tuple["Checker", "Model | None"]]:
    from sayso.core.cache import Cache
    from sayso.core.config import load_settings
    from sayso.engine import Checker

    settings = load_settings(flags)
    with Checker(settings) as checker:
        if name is None:
            yield checker, None
            return
        from sayso.llm.models import open_model

        with closing(open_model(name, settings, Cache(settings.home))) as model:
            yield checker, model
