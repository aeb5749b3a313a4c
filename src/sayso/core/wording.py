"""Helpers for the wording of messages."""

import re


def count(number: int, noun: str) -> str:
    """Return the number with its noun, as in `1 file` and `2 files`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def fence_for(text: str, least: int = 3) -> str:
    """Return the backticks that enclose the text in Markdown: more than any run within it."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def clipped(text: str, most: int) -> str:
    """The first `most` characters, and an ellipsis if there were more."""
    return text if len(text) <= most else f"{text[:most]}…"


def clipped_at_word(text: str, length: int) -> str:
    """Like `clipped`, but cut between words."""
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
