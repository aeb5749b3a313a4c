"""Gives the places in a report's `code` section the paths that the user knows."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from sayso.core.code_results import Place, Run


def with_paths(value: Any, shown: Mapping[str, str]) -> Any:
    match value:
        case Place(file=str(file)):
            return replace(value, file=shown.get(file, file))
        case Run(name=name):
            return replace(value, name=shown.get(name, name))
        case Struct():
            return replace(value, **{k: with_paths(v, shown) for k, v in asdict(value).items()})
        case tuple():
            return tuple(with_paths(each, shown) for each in value)
    return value
