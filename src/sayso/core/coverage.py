"""How many claims could be checked."""

from msgspec import Struct


class Coverage(Struct, frozen=True):
    """The number of claims with each result."""

    confirmed: int
    refuted: int
    unknown: int

    @property
    def judged(self) -> int:
        return self.confirmed + self.refuted

    @property
    def total(self) -> int:
        return self.judged + self.unknown
