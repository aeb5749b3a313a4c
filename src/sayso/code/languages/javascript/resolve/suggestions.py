"""Suggests what a missing name was meant to be."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from sayso.code.facts.apis import Lookalike
from sayso.code.suggestions import nearest


def nearest_hint(name: str, known: Iterable[str]) -> str | None:
    close = nearest(name, filter(str.isidentifier, known))
    return close and f"The nearest real name is `{close}`."


def from_another_language(owners: Iterable[str], name: str) -> Lookalike | None:
    for language, tables in _languages().items():
        for owner in owners:
            if way := tables.get(owner.removeprefix("Readonly"), {}).get(name):
                return Lookalike(language, f"In JavaScript, use {way}.")
    return None


@cache
def _languages() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads((Path(__file__).parents[1] / "data" / "languages.toml").read_text("utf-8"))
