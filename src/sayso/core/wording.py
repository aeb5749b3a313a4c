"""Helpers for the wording of messages."""


def count(number: int, noun: str) -> str:
    """Return the number with its noun, as in `1 file` and `2 files`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def clipped(text: str, most: int) -> str:
    """The first `most` characters, and an ellipsis if there were more."""
    return text if len(text) <= most else f"{text[:most]}…"


def clipped_at_word(text: str, length: int) -> str:
    """Like `clipped`, but cut between words."""
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
