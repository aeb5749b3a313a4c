"""Failures that the text of a program makes certain, without a run."""

from typing import Literal

from msgspec import Struct

from sayso.core.report import Location


class CertainFailure(Struct, frozen=True):
    form: Literal["index", "recursion", "loop", "allocation"]
    message: str
    location: Location
    proof: str
    hint: str | None = None
