"""Facts from runs in the sandbox."""

from typing import Literal

from msgspec import Struct

from sayso.core.code_results import Subtype
from sayso.core.report import Location


class RunFailure(Struct, frozen=True):
    kind: Literal["crash", "limit", "wrong output", "failed test", "failed build"]
    message: str
    location: Location
    proof: tuple[str, ...]
    subtype: Subtype | None = None
    setting: str = ""
    """For a limit, what raises it."""


class TestRun(Struct, frozen=True, kw_only=True):
    """A test or an example that ran to a verdict. It is evidence for a criterion."""

    name: str
    passed: bool
    about: str
    """Its name or description, without the path of its file."""
    reached: frozenset[tuple[str | None, int]]
    """The file and line of each line that it ran, outside test files."""
