"""Separates smoke tests, which only need to run, from tests whose assertions were forgotten."""

import re

from sayso.code.facts.quality import AssertionlessTest

_EXPECTS_NO_ERROR = (
    r"(?i)(?:not|n'?t|no|without|never)[\W_]*(?:\w+[\W_]+)?"
    r"(?:rais|throw|crash|fail|error|exception|warn|hang|blow)|smoke"
)


def is_smoke_test(text: str) -> bool:
    """Whether a test's name or comments say that getting through it is the point."""
    return bool(re.search(_EXPECTS_NO_ERROR, text))


def worth_reporting(found: list[AssertionlessTest], tests: int) -> list[AssertionlessTest]:
    """Drop the tests that only make calls, if nearly every other test in the file asserts."""
    return [each for each in found if each.does != "calls" or 4 * len(found) >= tests]
