"""Takes values of an expected type out of parsed JSON, TOML or YAML that may hold anything."""

from typing import Any

Table = dict[str, Any]


def table(value: object, *keys: str) -> Table:
    """The table under the keys; empty when it is missing or something else stands there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Table]:
    return [item for item in _as_list(value) if isinstance(item, dict)]


def strings(value: object) -> list[str]:
    return [item for item in _as_list(value) if isinstance(item, str)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
