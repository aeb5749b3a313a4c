"""What has been learned about one unit."""

from msgspec import Struct

from sayso.code.facts import Fact
from sayso.code.language import ApiCall
from sayso.code.languages.python.parse.usage import Usage
from sayso.code.languages.python.project.unit import Unit
from sayso.core.claims import Claim, Unknown
from sayso.core.errors import UnavailableError
from sayso.core.report import CheckedPackage, Location, Unchecked
from sayso.core.unknowns import unchecked_after


class Analysis(Struct, eq=False):
    unit: Unit
    prompt: str
    usages: list[Usage] = []
    facts: list[Fact] = []
    claims: list[Claim] = []
    unchecked: list[Unchecked] = []
    unread_imports: dict[Location, Unknown] = {}
    packages: list[CheckedPackage] = []
    apis: list[ApiCall] = []

    def give_up(self, usage: Usage, error: UnavailableError) -> None:
        what = f"the names and calls in {usage.program.file or 'the code'}"
        self.unchecked.append(unchecked_after(error, what, usage.program.extent))
