"""An ecosystem, what a reader of its dependencies is given, and what that returns."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from sayso.code.facts.apis import BadSyntax
from sayso.code.unknowns import UNREAD_REQUIREMENT
from sayso.core.report import Location, Unchecked
from sayso.input.lines import Line, text_of

if TYPE_CHECKING:
    from sayso.core.cache import Cache
    from sayso.core.http import Http
    from sayso.input.shell.reader import Command
    from sayso.packages.remote import RemoteRegistry

FROM_PATH = "it comes from a path"
FROM_ADDRESS = "it comes from an address"
FROM_PRIVATE = "it comes from a private registry"
MAYBE_PRIVATE = "it may come from a registry that the project adds"
SAME_OWNER = "it is named like the project itself, so it may be private"


class Ecosystem(Struct, frozen=True):
    noun: str
    """What its packages are called."""
    setting: str
    """The name of the setting that overrides `addresses`."""
    addresses: Callable[[], list[str]]
    """Reads the registries out of the user's own tools' settings."""
    client: "Callable[[str, Http, Cache], RemoteRegistry]"
    joiner: str = "@"
    """What stands between a name and a version."""
    why_private: Callable[[str], str | None] = lambda _: None
    """Says why the user's own settings keep a name from every registry, if they do."""


class FileFormat(Struct, frozen=True):
    """A kind of file that names packages, and how to recognise it."""

    name: str
    endings: tuple[str, ...]
    """Of its paths. One that starts with `/` is a whole name."""
    tags: tuple[str, ...] = ()
    """Those that a block of it goes under, apart from the plain ones."""
    sign: str | None = None
    """A pattern that such a block holds."""
    is_source: bool = False


class DependencyOrigin(Struct, frozen=True):
    """A file, or an answer."""

    file: str | None
    scope: str
    """What it sets applies wherever the scope starts so: to a folder, or to one answer."""
    is_answer: bool = False

    def dependency(
        self, name: str, requirement: str, place: Line, why_private: str | None
    ) -> "Dependency":
        at = place.locate(self.file)
        return Dependency(
            name=name, requirement=requirement, location=at, origin=self, why_private=why_private
        )


class SourceText(Struct, frozen=True, dict=True):
    """A file, or a block of an answer."""

    format: str
    """The name of a `FileFormat`."""
    lines: Sequence[Line]
    origin: DependencyOrigin

    @cached_property
    def text(self) -> str:
        return text_of(self.lines)


class Collected(Struct):
    """All that a case holds for one ecosystem, whether it is checked or only informs."""

    pieces: list[SourceText] = []
    commands: list[tuple["Command", DependencyOrigin]] = []
    prose: str = ""
    """The answers and the prompt, which may name the asker's own files."""
    quoted: set[tuple[str | None, int]] = set()

    def of(self, *formats: str) -> list[SourceText]:
        return [piece for piece in self.pieces if piece.format in formats]


class Dependency(Struct, frozen=True, kw_only=True):
    name: str
    requirement: str = ""
    location: Location
    version_at: Location | None = None
    """Where the version stands, if on another line: a change may edit only that one."""
    origin: DependencyOrigin
    role: Literal["direct", "indirect", "import"] = "direct"
    candidates: tuple[str, ...] = ()
    """Names to try before `name`, where the text does not show which one is the package."""
    why_private: str | None = None
    """Why no public registry may be asked about it."""
    why_inconclusive: str | None = None
    """Why its absence from the registry would prove nothing."""
    must_be_declared: bool = False
    """An import that no manifest provides for, in a project that has one."""
    tolerates_yanked: bool = False


class DependencyList(Struct):
    """One ecosystem's part of a case."""

    dependencies: list[Dependency] = []
    own: set[str] = set()
    """The names that the project itself defines."""
    private_scopes: dict[str, str] = {}
    """Scopes in which any name may be private, each with the reason."""
    bad_syntax: list[BadSyntax] = []
    unchecked: list[tuple[DependencyOrigin, Unchecked]] = []

    def unreadable(self, piece: SourceText, bad: BadSyntax, is_certain: bool) -> None:
        """An answer's excerpt and a template are not meant to parse as they stand."""
        is_template = any(mark in piece.text for mark in ("{{", "{%", "<%", "#if"))
        if is_certain and not is_template and not piece.origin.is_answer:
            self.bad_syntax.append(bad)
        else:
            where = piece.origin.file or "the answer"
            what = f"dependencies at line {bad.location.line} of {where}"
            entry = UNREAD_REQUIREMENT.entry(what, bad.location, reason=bad.message)
            self.unchecked.append((piece.origin, entry))
