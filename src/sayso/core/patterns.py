"""Helpers for regular expressions."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    """Compile the patterns as case-insensitive alternatives."""
    return re.compile("|".join(patterns), re.IGNORECASE)


def spaces(found: re.Match[str]) -> str:
    """A replacement for `re.sub` that blanks the match and keeps the offsets."""
    return " " * len(found[0])
