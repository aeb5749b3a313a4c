"""Facts about acceptance criteria."""

from msgspec import Struct

from sayso.core.report import Location


class UnmetCriterion(Struct, frozen=True):
    criterion: str
    reason: str
    location: Location
    certain: bool
