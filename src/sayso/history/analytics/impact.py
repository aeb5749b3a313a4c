"""Estimates what faults would have cost, from the `impact` settings."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import asdict

from sayso.core.service import Impact
from sayso.core.settings import Settings

SEVERITIES = ("critical", "high", "medium", "low")


class Estimate(Struct, frozen=True, kw_only=True):
    hours: float
    cost: float
    quality_points: int
    """The points that the faults add to the score."""


class TotalImpact(Estimate, frozen=True, kw_only=True):
    faults: dict[str, int]
    assumptions: Impact


def estimate(faults: Mapping[str, int], settings: Settings) -> Estimate:
    """Estimate the impact of `faults`, which are counts by severity."""
    counted = [(severity, faults.get(severity, 0)) for severity in SEVERITIES]
    hours = sum(n * getattr(settings.impact, f"{severity}_hours") for severity, n in counted)
    return Estimate(
        hours=round(hours, 2),
        cost=round(hours * settings.impact.hourly_rate, 2),
        quality_points=sum(n * getattr(settings.weights, severity) for severity, n in counted),
    )


def total_impact(faults: Mapping[str, int], settings: Settings) -> TotalImpact:
    counts = {severity: faults.get(severity, 0) for severity in SEVERITIES}
    whole = asdict(estimate(faults, settings))
    return TotalImpact(**whole, faults=counts, assumptions=settings.impact)
