"""The rules in `rules/foregone` turn these into findings."""

from typing import Literal

from msgspec import Struct

from sayso.core.report import Location


class Foregone(Struct, frozen=True):
    form: Literal["index", "recursion", "loop", "allocation"]
    message: str
    location: Location
    proof: str
    hint: str | None = None
