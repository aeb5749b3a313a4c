"""Which Node runs a project, and whether it runs a file just as it is written."""

import re
from functools import lru_cache

from msgspec import Struct

from sayso.packages.npm import versions
from .. import kinds
from ..parse.module import Module
from .jsonc import table_in
from .project import Project

_MAJORS = range(60)
_STRIPS_TYPES = 23
_MAX_LENGTH = 256
"""Characters in a range of versions."""


class NodeVersions(Struct, frozen=True):
    """The major versions of Node that a project allows. None where it sets no bound."""

    oldest: int | None = None
    newest: int | None = None
    stated_in: str = ""


def node_versions(project: Project, folder: str) -> NodeVersions:
    for path in project.settings(folder, *kinds.NODE_VERSION_FILES, kinds.MANIFEST):
        if path.endswith(kinds.MANIFEST):
            data = project.manifests[path.removesuffix(kinds.MANIFEST).rstrip("/")].data
            stated = table_in(data, "volta").get("node") or table_in(data, "engines").get("node")
        else:
            stated = next(iter(re.findall(r"^\s*+v?(\d[\d.]*)", project.texts[path])), None)
        if isinstance(stated, str) and len(stated) <= _MAX_LENGTH and (bounds := _bounds(stated)):
            return NodeVersions(*bounds, path)
    return NodeVersions()


def runs_as_written(project: Project, module: Module) -> bool:
    """Whether it is a file that Node loads as an ES module, with no tool in between."""
    around = project.context_of(module.folder)
    if module.source.kind != "file" or around.is_built or not module.is_esm:
        return False
    if module.suffix == "mjs":
        return True
    stated = around.manifests[0].data.get("type") if around.manifests else None
    if module.suffix in ("ts", "mts"):
        oldest = node_versions(project, module.folder).oldest or 0
        return oldest >= _STRIPS_TYPES and stated != "commonjs"
    return module.suffix == "js" and stated == "module"


@lru_cache(maxsize=64)
def _bounds(requirement: str) -> tuple[int | None, int | None] | None:
    named = re.findall(r"\d+\.\d+\.\d+", requirement)[:20]
    named += [f"{each}.0" for each in re.findall(r"\d+\.\d+", requirement)[:20]]
    trials = [*named, *(f"{major}.{minor}.0" for major in _MAJORS for minor in (0, 99))]
    fitting = [int(x.partition(".")[0]) for x in trials if versions.satisfies(x, requirement)]
    if not fitting:
        return None
    return min(fitting) or None, max(fitting) if max(fitting) < _MAJORS[-1] else None
