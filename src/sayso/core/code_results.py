"""The parts of a report's `code` section: what runs showed, and what was asked for."""

from typing import Literal

from msgspec import Struct

Category = Literal["mapping", "naming", "resource", "logic"]
Subtype = Literal[
    "data_compliance",
    "structure_access",
    "identity",
    "external_source",
    "physical_constraint",
    "computational_boundary",
    "logic_deviation",
    "logic_breakdown",
]
Frequency = Literal["high", "medium", "low", "unknown"]
RiskLevel = Literal["high", "medium", "low", "unknown"]
RunKind = Literal["program", "example", "tests", "build"]


class Place(Struct, frozen=True):
    """Lines of the text that the user gave."""

    file: str | None
    line: int
    end_line: int
    cell: int | None = None


class SuiteCounts(Struct, frozen=True, kw_only=True):
    kind: Literal["unit", "integration"]
    passed: int
    failed: int
    skipped: int
    unchecked: int
    """Those that failed for lack of something that the sandbox withholds."""


class Run(Struct, frozen=True, kw_only=True):
    """One process tree in the sandbox."""

    kind: RunKind
    name: str
    outcome: Literal["passed", "failed", "unchecked"]
    runtime: str
    sandbox: str
    exit_status: int
    stopped_by: str | None
    error: str | None
    stdout: str
    stderr: str
    seconds: float
    cpu_seconds: float
    peak_memory_mb: float
    tests: tuple[SuiteCounts, ...] = ()
    coverage: float | None = None
    """The share of statements outside test files that ran, from 0 to 1."""


class SecurityFlag(Struct, frozen=True):
    """A risky operation, noted before a run. It is not a finding."""

    operation: str
    place: Place


class Withdrawn(Struct, frozen=True):
    """A static finding that a run disproved."""

    rule: str
    message: str
    place: Place


class TracedRequirement(Struct, frozen=True, kw_only=True):
    text: str
    status: Literal["implemented", "missing", "uncertain"]
    reason: str
    code: tuple[Place, ...] = ()
    tests: tuple[str, ...] = ()
    """The passing tests that cover it."""


class Stretch(Struct, frozen=True):
    """Tokens that the model was unsure of."""

    text: str
    probability: float
    place: Place


class CallConfidence(Struct, frozen=True):
    api: str
    weakest_token: str
    probability: float
    place: Place


class Confidence(Struct, frozen=True, kw_only=True):
    mean: float
    tokens: int
    low: tuple[Stretch, ...]
    calls: tuple[CallConfidence, ...]


class Api(Struct, frozen=True, kw_only=True):
    name: str
    signature: str
    calls: int
    frequency: Frequency
    count: int | None
    """Its uses in the indexed corpus."""


class Risk(Struct, frozen=True):
    level: RiskLevel = "unknown"
    reasons: tuple[str, ...] = ()


class Action(Struct, frozen=True):
    text: str
    place: Place | None


class Recommendation(Struct, frozen=True):
    priority: Literal["critical", "high", "medium", "low"]
    title: str
    actions: tuple[Action, ...]
