"""What an index says about a project."""

from msgspec import Struct

from sayso.packages.interface import UnconfirmedAbsenceError


class NotCarriedError(UnconfirmedAbsenceError):
    """A healthy index lacks a well-known project, as a curated mirror may."""


class File(Struct, frozen=True, array_like=True, gc=False):
    """A wheel or a source archive."""

    filename: str
    url: str
    sha256: str | None = None
    requires_python: str | None = None
    yanked: str | None = None
    """The reason, which may be empty, if it was yanked."""
    uploaded: float | None = None
    size: int | None = None

    @property
    def is_wheel(self) -> bool:
        return self.filename.endswith(".whl")


class IndexProject(Struct, frozen=True, eq=False):
    name: str
    releases: dict[str, list[File]]
    """By normalised version, oldest first."""
    quarantined: bool = False
    status_reason: str | None = None
    doubt: str | None = None
    """Why the page may have lost its end. What it lists is true, but it proves no absence."""

    def is_yanked(self, version: str) -> bool:
        return all(file.yanked is not None for file in self.releases[version])

    def uploaded(self, version: str) -> float | None:
        times = [file.uploaded for file in self.releases[version] if file.uploaded]
        return min(times, default=None)
