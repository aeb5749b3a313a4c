"""Estimates how likely the code is to hold a fault that no check can see."""

from collections.abc import Sequence

from sayso.core.code_results import Api, Confidence, Risk

HIGH_UNDER, MEDIUM_UNDER = 0.8, 0.9
_MAX_NAMED = 3


def risk_of(confidence: Confidence | None, apis: Sequence[Api]) -> Risk:
    reasons = []
    mean = confidence.mean if confidence else 1
    if mean < MEDIUM_UNDER:
        bound = HIGH_UNDER if mean < HIGH_UNDER else MEDIUM_UNDER
        reasons.append(f"the model's confidence is {mean:g}, under {bound}")
    if rare := [api.name for api in apis if api.frequency == "low"]:
        more = f" and {len(rare) - _MAX_NAMED} more" if rare[_MAX_NAMED:] else ""
        reasons.append(f"the indexed corpus seldom calls {', '.join(rare[:_MAX_NAMED])}{more}")
    if rare or mean < HIGH_UNDER:
        return Risk("high", tuple(reasons))
    if reasons:
        return Risk("medium", tuple(reasons))
    return Risk("low" if confidence or any(api.count is not None for api in apis) else "unknown")
