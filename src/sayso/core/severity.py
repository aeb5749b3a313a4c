"""Filters and sorts findings by severity."""

from collections.abc import Iterable

from sayso.core.report import SEVERITIES, Finding

MINOR_SEVERITIES = ("low", "info")


def is_serious(finding: Finding) -> bool:
    """Whether its severity is medium or worse."""
    return finding.severity not in MINOR_SEVERITIES


def serious_findings(findings: Iterable[Finding]) -> list[Finding]:
    return list(filter(is_serious, findings))


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
