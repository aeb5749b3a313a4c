"""A function's result, as JSON can carry it."""

from __future__ import annotations

import asyncio
import dataclasses
import math
import numbers
from collections.abc import Coroutine, Iterable, Iterator, Mapping, Set
from typing import Any

_DEEPEST = 50


def serialised(value: Any) -> dict[str, Any]:
    if isinstance(value, Coroutine):
        value = asyncio.run(value)
    if isinstance(value, Iterator):
        value = list(value)
    return {"value": _plain(value, 0), "text": _text(value), "unordered": isinstance(value, Set)}


def _text(value: Any) -> str:
    return str(value).encode(errors="replace").decode()


def _plain(value: Any, depth: int) -> Any:
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = dataclasses.asdict(value)
    if value is None or isinstance(value, (bool, int)):
        return value
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        return float(value) if math.isfinite(value) else _text(value)
    if depth < _DEEPEST and isinstance(value, Mapping):
        return {_text(key): _plain(item, depth + 1) for key, item in value.items()}
    if depth < _DEEPEST and isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        return [_plain(item, depth + 1) for item in value]
    return _text(value)
