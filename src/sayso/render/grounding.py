"""The text of a report's grounding section."""

from collections import Counter
from typing import get_args

from sayso.core.grounding import Calibration, ClaimStatus, GroundingSection, Rates


def summary_lines(section: GroundingSection) -> list[str]:
    if section.abstained:
        return ["The answer abstains: it claims nothing, so there is nothing to check."]
    lines = []
    if total := len(section.claims):
        found = Counter(claim.status for claim in section.claims)
        tally = ", ".join(f"{found[s]:,} {s}" for s in get_args(ClaimStatus) if found[s])
        claims = "1 claim" if total == 1 else f"{total:,} claims"
        lines.append(
            f"Checked {claims} against the sources ({section.detector} detector): {tally}."
        )
    if count := len(section.abstentions):
        sentences = "1 sentence abstains" if count == 1 else f"{count:,} sentences abstain"
        lines.append(f"{sentences}, which counts neither for nor against the answer.")
    return lines


def calibration_table(fit: Calibration) -> str:
    """Return the cutoffs as TOML, with the rates before and after in comments."""
    return "\n".join(
        [
            f"# Fitted on {fit.after.faulty:,} faulty and {fit.after.clean:,} clean answers;"
            f" a miss costs {fit.miss_cost:g} false alarms.",
            f"# Before: {_rates(fit.before)}.",
            f"# After, on answers left out of the fit: {_rates(fit.after)}.",
            f"[grounding.cutoffs.{fit.detector}]",
            f"version = {fit.cutoffs.version}",
            f"doubtful = {fit.cutoffs.doubtful}",
            f"unsupported = {fit.cutoffs.unsupported}",
        ]
    )


def _rates(rates: Rates) -> str:
    caught, alarms = rates.caught / rates.faulty, rates.alarms / rates.clean
    return f"{caught:.1%} of faulty answers flagged, and {alarms:.1%} of clean ones"
