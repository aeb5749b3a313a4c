"""Detects typosquatting: a project that was registered to catch a mistyped name."""

import re
import time

from sayso.code.facts.packages import Typosquat
from sayso.core.errors import UnavailableError
from sayso.packages.pypi import names
from sayso.packages.pypi.listing import Listing
from sayso.packages.pypi.project import IndexProject
from .graph import DependencyGraph

_NEW_DAYS = 30
_EMPTY_BYTES = 1000
# An archive larger than this is not near-empty, so it is not fetched to find out.
_SMALL_ARCHIVE = 50_000
_PLACEHOLDER_SUMMARY = re.compile(
    r"(?i)squat|dependency.confusion|place.?holder|(name|package) (is )?reserved|reserved (name|by)"
    r"|security (research|holding)|did you mean|\bpoc\b"
)


def find_typosquat(project: IndexProject, version: str, graph: DependencyGraph) -> Typosquat | None:
    """Report a project that shows two signals. Any one is common among honest projects."""
    if names.is_well_known(project.name):
        return None
    uploads = [project.uploaded(each) for each in project.releases]
    age_days = None
    if all(uploads):
        days = max(0, int(time.time() - min(filter(None, uploads))) // 86400)
        age_days = days if days < _NEW_DAYS else None
    resembles = names.near_miss(project.name)
    try:
        empty = _if_near_empty(project, version, graph)
    except UnavailableError:
        if resembles or age_days is not None:
            raise
        return None  # With no other sign, its contents are not worth an incomplete report.
    size = empty.unpacked_bytes if empty else None
    summary = empty.metadata.summary if empty else ""
    signals = (resembles, age_days, size, summary if _PLACEHOLDER_SUMMARY.search(summary) else None)
    count = sum(signal is not None for signal in signals)
    return Typosquat(project.name, *signals) if count > 1 else None


def _if_near_empty(project: IndexProject, version: str, graph: DependencyGraph) -> Listing | None:
    if any((file.size or 0) > _SMALL_ARCHIVE for file in project.releases[version]):
        return None
    listing = graph.listing(project, version)
    does_something = listing.metadata.requires or listing.layout.compiled
    return listing if listing.unpacked_bytes < _EMPTY_BYTES and not does_something else None
