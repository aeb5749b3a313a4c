"""The order of semantic versions, for npm packages, crates and Go modules."""

from contextlib import suppress
from typing import Any

Key = tuple[Any, ...]
"""Major, minor, patch, 1 for a final release or else 0, and the parts of a pre-release label."""

_MAX_LENGTH = 256


def parse(version: str) -> Key | None:
    """Return the sort key of a version, or None if it is not a semantic version."""
    import nodesemver

    with suppress(ValueError):
        if len(version) <= _MAX_LENGTH:
            return tuple(nodesemver.full_key_function(version))
    return None


def order(version: str) -> Key:
    """Return a sort key for any string. Invalid versions come first."""
    return parse(version) or (-1, 0, 0, 0)


def is_final(version: str) -> bool:
    return bool(order(version)[3])
