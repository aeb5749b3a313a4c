"""Runs every analysis on one module."""

from collections.abc import Iterator
from contextlib import nullcontext

from sayso.code.analyses.secrets import secrets_in
from sayso.code.facts import Fact
from ..parse.deadline import time_limit
from ..parse.module import Module
from ..parse.parsing import UNTIMED_BYTES
from . import error_handling, lint, portability, stubs
from .assertions import assertionless_tests
from .script import Script
from .taint.sinks import injections


def analyse(module: Module, prompt: str) -> list[Fact]:
    """Return the facts of one of `ParsedModules.separate`. Raises UnavailableError on time-out."""
    with time_limit() if len(module.data) > UNTIMED_BYTES else nullcontext():
        return [] if module.is_declaration else list(_facts(Script(module, prompt)))


def _facts(script: Script) -> Iterator[Fact]:
    yield from injections(script)
    yield from stubs.elisions(script)
    yield from assertionless_tests(script)
    if script.is_test:
        return  # Tests do unsafe and odd things on purpose.
    yield from stubs.stubs(script)
    yield from secrets_in(script, script.text)
    yield from lint.disabled_tls(script)
    yield from lint.lint(script)
    yield from error_handling.unhandled(script)
    yield from error_handling.swallowed(script)
    yield from portability.platform_calls(script)
    yield from portability.private_members(script)
