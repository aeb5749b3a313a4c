"""Sets the time that one parse may take. Trees are built far from the settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sayso.core.settings import Settings

SECONDS = ContextVar("seconds", default=Settings().analysis_timeout)


@contextmanager
def parsing_within(seconds: float) -> Iterator[None]:
    """Set the limit for this thread."""
    token = SECONDS.set(seconds)
    try:
        yield
    finally:
        SECONDS.reset(token)
