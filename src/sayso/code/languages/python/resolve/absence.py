"""The grounds for saying that a member is missing, and not only out of a type checker's sight."""

from typing import NamedTuple

from sayso.core.claims import Unknown


class Absence(NamedTuple):
    proof: str
    confidence: float
    exemption: Unknown | None = None
    """It is too weak on its own, for this reason. It stands if an older release had the member."""
    fix: str | None = None
    """What the package itself says to do."""
