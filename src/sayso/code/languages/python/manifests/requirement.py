"""What a manifest or an install command asks for."""

from typing import Literal

from msgspec import Struct

from sayso.core.report import Location

Role = Literal["install", "tool", "constraint", "lock"]
"""`install` can be imported; `tool` (a build or `pipx` requirement) lives apart from the
program; `constraint` and `lock` say which version, if the package is used."""

Provenance = Literal["index", "vendor index", "extra index", "private index", "url", "path"]
"""From the most public to the least. `extra index` is the public index or one that the project
adds. A `vendor index` is such a one that is public, with only its vendor's packages and builds."""


class Requirement(Struct, frozen=True, kw_only=True):
    name: str
    """As written. Empty for a path or an address that names no distribution."""
    specifier: str = ""
    """PEP 440, such as `>=1.2,<2`; other notations are translated."""
    extras: frozenset[str] = frozenset()
    marker: str = ""
    role: Role = "install"
    provenance: Provenance = "index"
    is_this_folder: bool = False
    """As in `pip install -e .`, which installs the project itself."""
    location: Location
