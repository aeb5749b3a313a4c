"""The text of a report's grounding section."""

from collections import Counter
from typing import get_args

from sayso.core.grounding import Calibration, ClaimStatus, GroundingSection, Rates
from sayso.core.wording import count


def summary_lines(section: GroundingSection) -> list[str]:
    if section.abstained:
        return ["The answer abstains: it claims nothing, so there is nothing to check."]
    lines = []
    if total := len(section.claims):
        found = Counter(claim.status for claim in section.claims)
        tally = ", ".join(f"{found[s]:,} {s}" for s in get_args(ClaimStatus) if found[s])
        checked = f"Checked {count(total, 'claim')} against the sources"
        lines.append(f"{checked} ({section.detector} detector): {tally}.")
    if number := len(section.abstentions):
        sentences = "1 sentence abstains" if number == 1 else f"{number:,} sentences abstain"
        lines.append(f"{sentences}, which counts neither for nor against the answer.")
    return lines


def calibration_table(fit: Calibration) -> str:
    """Return the cutoffs as TOML, with the rates before and after in comments."""
    return (
        f"# Fitted on {fit.after.faulty:,} faulty and {fit.after.clean:,} clean answers;"
        f" a miss costs {fit.miss_cost:g} false alarms.\n"
        f"# Before: {_rates(fit.before)}.\n"
        f"# After, on answers left out of the fit: {_rates(fit.after)}.\n"
        f"[grounding.cutoffs.{fit.detector}]\n"
        f"version = {fit.cutoffs.version}\n"
        f"doubtful = {fit.cutoffs.doubtful}\n"
        f"unsupported = {fit.cutoffs.unsupported}"
    )


def _rates(rates: Rates) -> str:
    caught, alarms = rates.caught / rates.faulty, rates.alarms / rates.clean
    return f"{caught:.1%} of faulty answers flagged, and {alarms:.1%} of clean ones"
