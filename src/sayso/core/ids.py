"""Identifiers that sort by time."""

import os
import time


def new_id(seconds: float | None = None) -> str:
    """A UUID of version 7, which the standard library has only from Python 3.14."""
    noise = os.urandom(10).hex()
    variant = "89ab"[int(noise[3], 16) % 4]
    clock = _clock(time.time() if seconds is None else seconds)
    return f"{clock}-7{noise[:3]}-{variant}{noise[4:7]}-{noise[7:19]}"


def first_id(seconds: float) -> str:
    """Return an id that sorts before every id made at that time or later."""
    return f"{_clock(max(0, seconds))}-0000-0000-000000000000"


def seconds_of(made: str) -> float:
    """Return the time at which an id was made."""
    return int(made[:8] + made[9:13], 16) / 1000


def _clock(seconds: float) -> str:
    digits = f"{int(seconds * 1000):012x}"
    return f"{digits[:8]}-{digits[8:]}"
