"""A time limit for work on a syntax tree, which hostile input can make quadratic or worse."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sayso.code.tools.parse_timeout import SECONDS
from sayso.core.errors import UnavailableError

_DEADLINE = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit() -> Iterator[None]:
    """Give the enclosed work, in this thread, as long as one parse may take."""
    token = _DEADLINE.set(time.monotonic() + SECONDS.get())
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def check_deadline() -> None:
    """Raise UnavailableError if the enclosing `time_limit` has run out."""
    if time.monotonic() >= _DEADLINE.get():
        raise UnavailableError(f"the JavaScript analysis did not finish in {SECONDS.get():g} s")
