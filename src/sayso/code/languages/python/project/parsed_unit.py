"""A unit on its way through the stages of a check."""

from msgspec import Struct, field

from sayso.code.result import CodeResult
from sayso.core.claims import Unknown
from sayso.core.errors import UnavailableError
from sayso.core.report import Location
from sayso.core.unknowns import unchecked_after
from ..parse.usage import Usage
from .unit import Unit


class ParsedUnit(Struct, eq=False):
    unit: Unit
    prompt: str
    usages: list[Usage] = []
    unread_imports: dict[Location, Unknown] = {}
    result: CodeResult = field(default_factory=CodeResult)
    """Its own, so that a report's order does not depend on how units were batched."""

    def give_up(self, usage: Usage, error: UnavailableError) -> None:
        what = f"the names and calls in {usage.program.file or 'the code'}"
        self.result.unchecked.append(unchecked_after(error, what, usage.program.extent))
