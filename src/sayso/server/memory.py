"""Keeps the memory of a long-running server from growing."""

import ctypes
import gc
from contextlib import suppress
from functools import cache

_M_ARENA_MAX = -8
_NOT_GLIBC = (AttributeError, OSError, TypeError)


def limit_memory_growth() -> None:
    # The CLI's threshold would put a full collection off for hours.
    gc.set_threshold(10_000, 10, 10)
    # glibc gives each thread a heap of its own, and each grows to the largest check it has met.
    with suppress(*_NOT_GLIBC):
        _c_library().mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """Return free heap pages to the system. By itself glibc returns only the top of its heap."""
    with suppress(*_NOT_GLIBC):
        _c_library().malloc_trim(ctypes.c_size_t(0))


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)
