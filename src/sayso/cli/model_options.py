"""What `sayso generate` and `sayso fix --model` share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from sayso.cli.options import count_option, option_group

if TYPE_CHECKING:
    from sayso.engine import Checker
    from sayso.llm.interface import Model


budget_options = option_group(
    count_option(
        "--attempts", "The most calls of the model.", most=20, default=3, show_default=True
    ),
    count_option("--token-budget", "The most tokens for all prompts and replies together."),
)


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
