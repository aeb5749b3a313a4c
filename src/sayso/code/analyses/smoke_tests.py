"""Tells a test that is meant only to run from one whose assertions were forgotten."""

import re

from sayso.code.facts.quality import AssertionlessTest

_EXPECTS_NO_ERROR = (
    r"(?i)(?:not|n'?t|no|without|never)[\W_]*(?:\w+[\W_]+)?"
    r"(?:rais|throw|crash|fail|error|exception|warn|hang|blow)|smoke"
)


def is_smoke_test(text: str) -> bool:
    """Whether a test's name or comments say that getting through it is the point."""
    return bool(re.search(_EXPECTS_NO_ERROR, text))


def worth_reporting(idle: list[AssertionlessTest], tests: int) -> list[AssertionlessTest]:
    """In a file where nearly every test asserts, one that only calls is taken to be meant so."""
    return [each for each in idle if each.does != "calls" or 4 * len(idle) >= tests]
