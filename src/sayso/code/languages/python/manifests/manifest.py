"""The common form of every file that lists dependencies."""

from msgspec import Struct

from sayso.code.facts.apis import BadSyntax
from sayso.core.report import Unchecked
from ..parse.program import Program
from .requirement import Provenance, Requirement


class Include(Struct, frozen=True):
    """A `-r` or `-c` line. The path is from the root of the case."""

    path: str
    constrains: bool


class Manifest(Struct, kw_only=True):
    """Manifests are shared between cases, so only their readers change them."""

    requirements: list[Requirement] = []
    declares: bool = False
    partial: bool = False
    """Some dependencies are listed where we cannot read them."""
    is_project: bool = False
    name: str = ""
    python: str = ""
    """The Python versions allowed, as a specifier."""
    index: Provenance = "index"
    """Where the file's options send the names in it and in what it includes."""
    sources: dict[str, Provenance] = {}
    """Where particular distributions come from, by canonical name."""
    includes: list[Include] = []
    roots: list[str] = []
    """Folders that hold the project's packages, from the manifest's own folder."""
    backend: Program | None = None
    bad_syntax: list[BadSyntax] = []
    unchecked: list[Unchecked] = []
