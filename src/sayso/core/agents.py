"""The settings of the audit, and its part of a report."""

from typing import Literal

from msgspec import Struct

from sayso.core.coverage import Coverage

AuditStatus = Literal["backed", "contradicted", "untested", "unchecked"]


class AgentSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[agents]` table. docs/agents.md describes it."""

    last: bool = False
    require_citations: bool = False
    repo: str | None = None
    ledger: str | None = None
    key_file: str | None = None


class AuditedClaim(Struct, frozen=True, kw_only=True):
    """One sentence of an agent's report, and whether the log supports it."""

    text: str
    turn: int
    step: int
    status: AuditStatus
    evidence_step: int | None
    """The step that backs, refutes or only fits it, where there is one."""
    evidence: str | None = None
    """For a backed claim, what that step did, in a few words."""


class AgentSection(Struct, frozen=True, kw_only=True):
    """The result of checking an agent's reports against its log."""

    format: str
    turns: int
    calls: int
    reports: int
    coverage: Coverage | None = None
    claims: tuple[AuditedClaim, ...] = ()
