"""The releases that a unit's programs are checked against."""

from msgspec import Struct

from sayso.packages.pypi.release import UnpackedRelease
from ..stdlib import PythonVersion


class Environment(Struct, frozen=True):
    """A site-packages that was never installed: a Python version and unpacked releases."""

    python: PythonVersion
    releases: tuple[UnpackedRelease, ...] = ()

    @property
    def key(self) -> tuple[object, ...]:
        return self.python, *(release.root for release in self.releases)

    def is_on_disk(self) -> bool:
        """Whether the releases are still there, as the cache may have been pruned."""
        return all(release.root.is_dir() for release in self.releases)

    def merged(self, other: "Environment") -> "Environment | None":
        """Return one environment for both, if sharing it can change the results of neither."""
        mine = {release.root for release in self.releases}
        added = tuple(release for release in other.releases if release.root not in mine)
        both = Environment(self.python, self.releases + added) if added else self
        fits = self.python == other.python and both._serves(self) and both._serves(other)
        return both if fits else None

    def _serves(self, part: "Environment") -> bool:
        roots = {release.root for release in part.releases}
        others = {
            name.partition(".")[0].removesuffix("-stubs")
            for release in self.releases
            if release.root not in roots
            for name in release.provides
        }
        return all(
            others.isdisjoint(release.imports)
            and others.isdisjoint(name.partition(".")[0] for name in release.provides)
            for release in part.releases
        )
