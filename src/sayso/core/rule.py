"""The `@rule` decorator, and what a rule returns."""

from collections.abc import Callable, Iterable
from importlib import import_module
from inspect import cleandoc
from pkgutil import iter_modules
from typing import Any, Generic, TypeVar

from msgspec import Struct

from sayso.core.code_results import Subtype
from sayso.core.report import Edit, Finding, Location, Method, Severity

Facts = TypeVar("Facts")

_LONGEST_NAME = 200


class Fault(Struct, frozen=True):
    """One problem that a rule found at one location.

    Faults with the same message count once in the score, so a message names no line.
    """

    message: str
    location: Location
    evidence: tuple[str, ...]
    suggestion: str | None = None
    confidence: float = 0.95
    severity: Severity | None = None
    """Set when this fault is more or less severe than is usual for the rule."""
    edits: tuple[Edit, ...] = ()
    """The repair, where it is certain. `sayso fix` applies it."""
    subtype: Subtype | None = None
    """Set when the CodeHalu class does not follow from the rule alone."""
    invented: str | None = None
    """The name that was made up. The history counts how often each comes back."""


class Rule(Generic[Facts]):
    """A named function from facts to findings. It does no I/O."""

    def __init__(
        self,
        function: Callable[[Facts], Iterable[Fault]],
        type: str,
        severity: Severity,
        method: Method,
    ) -> None:
        self._function = function
        self.name = function.__name__.replace("_", "-")
        self.type = type
        self.severity = severity
        self.method = method

    @property
    def docs(self) -> str:
        return cleandoc(self._function.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.docs.partition("\n")[0]

    def __call__(self, facts: Facts) -> list[Finding]:
        return [
            Finding(
                rule=self.name,
                type=self.type,
                severity=fault.severity or self.severity,
                confidence=fault.confidence,
                method=self.method,
                message=fault.message,
                location=fault.location,
                evidence=fault.evidence,
                suggestion=fault.suggestion,
                edits=fault.edits,
                subtype=fault.subtype,
                invented=fault.invented and fault.invented[:_LONGEST_NAME],
            )
            for fault in self._function(facts)
        ]


def rule(
    *, type: str, severity: Severity, method: Method = "static"
) -> Callable[[Callable[[Facts], Iterable[Fault]]], Rule[Facts]]:
    """Declare a rule. The function's name is its slug and the docstring its manual page.

    The docstring is Markdown: a one-line summary, the reasoning, then `## Flagged` and
    `## Accepted`, each followed by an example that the tests run.
    """
    return lambda function: Rule(function, type, severity, method)


def rules_in(package: str) -> tuple[Rule[Any], ...]:
    """Collect the rule that each module is named after, and then those of the sub-packages."""
    found: list[Rule[Any]] = []
    for info in sorted(iter_modules(import_module(package).__path__), key=lambda each: each.ispkg):
        module = import_module(f"{package}.{info.name}")
        own = module.RULES if info.ispkg else [getattr(module, info.name, None)]
        found += [each for each in own if isinstance(each, Rule)]
    return tuple(found)
