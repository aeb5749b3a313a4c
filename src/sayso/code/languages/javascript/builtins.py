"""Node's own modules. scripts/update_node_names.py takes the data from a real Node."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

NODE_TYPES = "@types/node"


class _Names(Struct):
    node: str
    modules: set[str]
    undeclared: dict[str, set[str]]


def builtin_name(specifier: str) -> str | None:
    """Return `fs` for `fs` and `node:fs`. A few, such as `node:test`, need the prefix."""
    name, modules = specifier.removeprefix("node:"), _names().modules
    return name if name in modules or specifier in modules else None


def all_modules() -> set[str]:
    return {name.removeprefix("node:") for name in _names().modules}


def is_undeclared_member(owner: str, name: str) -> bool:
    """Whether a module or a class of Node's has a member that @types/node leaves out."""
    return name in _names().undeclared.get(owner, ())


@cache
def _names() -> _Names:
    data = (Path(__file__).parent / "data" / "node.json").read_bytes()
    return msgspec.json.decode(data, type=_Names)
