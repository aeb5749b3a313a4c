"""Validates ids from requests, and reports missing records."""

from typing import TypeVar
from uuid import UUID

from sayso.core.errors import InputError

T = TypeVar("T")


class NotFoundError(InputError):
    """The history has no such record."""


def valid_id(text: str, what: str) -> str:
    try:
        return str(UUID(text))
    except ValueError:
        raise _missing(what, text) from None


def require_found(record: T | None, what: str, name: str) -> T:
    if record is None:
        raise _missing(what, name)
    return record


def _missing(what: str, name: str) -> NotFoundError:
    return NotFoundError(f"there is no {what} `{name[:80]}`")
