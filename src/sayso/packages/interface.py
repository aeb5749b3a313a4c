"""What every registry answers: a name is found, confirmed absent, or out of reach."""

from typing import Literal, Protocol

from msgspec import Struct

from sayso.core.errors import UnavailableError

State = Literal["active", "quarantined", "security holder", "unpublished"]

TRUNCATED_SECONDS = 10
"""How long a listing that may be cut short is used, in memory: for one check."""


class UnconfirmedAbsenceError(UnavailableError):
    """The registry says that a package is absent, and there is reason not to believe it."""


class Release(Struct, frozen=True, array_like=True, gc=False):
    version: str
    yanked: str | None = None
    """The reason, which may be empty, if it was withdrawn."""
    deprecated: str | None = None
    """Its maintainers' message, if they advise against it."""


class Package(Struct, frozen=True):
    name: str
    """As the registry spells it."""
    releases: tuple[Release, ...]
    """Oldest version first. Empty when the name is taken but has nothing to install."""
    state: State = "active"
    reason: str | None = None
    """What the registry says of a state other than active, such as a date."""
    tags: dict[str, str] = {}
    """The versions that names such as `latest` stand for."""
    doubt: str | None = None
    """Why the list may have lost its end. What it holds is true, but it proves no absence."""


class Registry(Protocol):
    """Thread-safe. Every back end passes tests/registries/test_contract.py."""

    @property
    def label(self) -> str:
        """How evidence names it, such as `the registry at localhost:4873`. It holds no secret."""

    def package(self, name: str, since: float | None = None) -> Package | None:
        """The package, or None once it is confirmed absent. Otherwise raises UnavailableError.

        An absence is confirmed only while the registry is seen to serve something else, and a
        failure is never cached. Before saying that a release is missing, pass `since`: the
        answer is then no older than that time.
        """

    def satisfies(self, version: str, requirement: str) -> bool | None:
        """Whether an installer would accept the version. None if the requirement cannot be read.

        The requirement is in the ecosystem's own notation.
        """
