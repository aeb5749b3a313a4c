"""The seam between the code check and each thing that it looks at."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from sayso.code.facts import Fact
from sayso.core.case import Case
from sayso.core.claims import Claim
from sayso.core.errors import InputError
from sayso.core.report import CheckedPackage, Location, Unchecked


class ApiCall(Struct, frozen=True):
    """One call of a library's function or class."""

    name: str
    """As documentation spells it: `pandas.read_csv`, `pandas.DataFrame.merge`."""
    signature: str
    location: Location


class LanguageResult(Struct, kw_only=True):
    """What one inspector read and looked up in a case. The rules judge the facts."""

    facts: list[Fact] = []
    claims: list[Claim] = []
    unchecked: list[Unchecked] = []
    packages: list[CheckedPackage] = []
    apis: list[ApiCall] = []
    lines: int = 0
    """The lines of code that it read, and that no other inspector counts."""
    python_versions: list[str] = []
    read: set[tuple[str | None, int]] = set()
    """The file and line of each line of an answer that it read as code."""
    quoted: set[tuple[str | None, int]] = set()
    """The file and line of each line that an answer shows as the wrong or old way."""


class Inspector(Protocol):
    """Thread-safe. Where a case has nothing for it, it loads nothing and starts nothing."""

    def inspect(self, cases: Sequence[Case]) -> Sequence[LanguageResult | InputError]: ...

    def close(self) -> None: ...
