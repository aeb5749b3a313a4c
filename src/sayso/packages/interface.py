"""The interface of all registries: a name is found, confirmed absent, or unavailable."""

import time
from typing import Literal, Protocol

from msgspec import Struct

from sayso.core.errors import UnavailableError

State = Literal["active", "quarantined", "security holder", "unpublished"]

FOUND_SECONDS = 24 * 3600
ABSENT_SECONDS = 3600
_TRUNCATED_SECONDS = 10
"""How long a listing that may be truncated is used, in memory: for one check."""


def is_fresh(asked_at: float, has_releases: bool, may_be_truncated: bool, offline: bool) -> bool:
    """Whether a registry's answer can still be used without asking again."""
    age = time.time() - asked_at
    if may_be_truncated:
        return age < _TRUNCATED_SECONDS
    return (offline or age < FOUND_SECONDS) if has_releases else age < ABSENT_SECONDS


class UnconfirmedAbsenceError(UnavailableError):
    """The registry says that a package is absent, but that cannot be confirmed."""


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
    """A thread-safe package registry. Each passes the same contract tests."""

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
