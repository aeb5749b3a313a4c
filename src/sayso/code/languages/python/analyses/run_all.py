"""Runs every analysis on a unit's programs."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Literal

from sayso.code.analyses.secrets import secrets_in
from sayso.code.facts import Fact
from sayso.code.facts.quality import LintResult
from sayso.core.errors import UnavailableError
from sayso.core.settings import Settings
from sayso.core.unknowns import OUTAGE, unchecked_after
from ..parse.program import Program
from ..project.parsed_unit import ParsedUnit
from . import error_handling, stubs
from .assertions import tests_without_assertions
from .certain_failures.find import certain_failures
from .module import Module
from .ruff import Diagnostics, RuffDiagnostic, start_ruff
from .taint import sinks

_WEAKNESSES = "S103 S201 S202 S304 S305 S306 S502 S505 S701"
# Only what is wrong whatever the house style, and what no other rule of ours reports.
_BUGS = (
    "ASYNC210 ASYNC251 B002 B006 B012 B016 B025 B029 B030 B035 F501 F502 F503 F505 F506 F507 "
    "F509 F521 F524 F525 F601 F631 F632 F634 F901 PLE0101 PLE1205 PLE1206 PLW0133 PLW0177 "
    "PLW0711 PLW1501 RUF024 RUF034"
)
_UNUSED = "F401 F841"
_TOPICS: dict[str, Literal["weakness", "bug", "unused"]] = {
    **dict.fromkeys(_WEAKNESSES.split(), "weakness"),
    **dict.fromkeys(_BUGS.split(), "bug"),
    **dict.fromkeys(_UNUSED.split(), "unused"),
}
_CODES = (*sinks.SINK_CODES, *sinks.TLS_CODES, sinks.BUILT_SQL_CODE, *error_handling.BLIND_CODES)


def start_lint(programs: Sequence[Program], settings: Settings) -> "Future[Diagnostics]":
    """Start ruff in the background."""
    lint = (code for code, topic in _TOPICS.items() if settings.strict or topic != "unused")
    return start_ruff(programs, [*_CODES, *lint], settings.analysis_timeout)


def analyse(parsed: ParsedUnit, lint: "Future[Diagnostics]") -> None:
    """Add the facts of every analysis to the unit's result."""
    result = parsed.result
    diagnostics: Diagnostics = {}
    try:
        diagnostics = lint.result()
    except UnavailableError as error:
        result.unchecked.append(unchecked_after(error, "the security of the Python code"))
    for usage in parsed.usages:
        program = usage.program
        try:
            if not program.is_build_backend:
                result.facts += _facts(Module(usage, parsed.prompt), diagnostics.get(program, ()))
        except RecursionError:
            what = f"the security of {program.file or 'the code'}"
            result.unchecked.append(OUTAGE.entry(what, reason="its expressions nest too deeply"))
        result.facts += certain_failures(usage)


def _facts(module: Module, diagnostics: Sequence[RuffDiagnostic]) -> Iterator[Fact]:
    yield from sinks.injections(module, diagnostics)
    yield from stubs.stubs(module)
    yield from stubs.elisions(module)
    yield from tests_without_assertions(module)
    if module.is_test:
        return  # Tests do unsafe and odd things on purpose.
    yield from sinks.disabled_tls(module, diagnostics)
    for secret in secrets_in(module.program, module.text):
        if secret.by_format or not module.is_in_docstring(secret.location):
            yield secret
    yield from error_handling.unhandled(module)
    yield from error_handling.swallowed(module, diagnostics)
    is_package = (module.program.file or "").endswith("__init__.py")
    for each in diagnostics:
        topic = _TOPICS.get(each.code or "")
        if topic and not (is_package and each.code == "F401"):
            place = module.program.span(*each.span)
            by = f"ruff: {each.name} ({each.code})"
            yield LintResult(topic=topic, message=each.message, location=place, by=by)
