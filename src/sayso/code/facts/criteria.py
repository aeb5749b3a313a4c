"""What `rules/missing_requirement.py` judges."""

from msgspec import Struct

from sayso.core.report import Location


class Unmet(Struct, frozen=True):
    criterion: str
    reason: str
    location: Location
    certain: bool
