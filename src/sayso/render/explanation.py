"""The claims on one line, each with its result and the reason."""

from collections.abc import Sequence
from functools import partial

import click
import msgspec

from sayso.catalog import all_unknowns
from sayso.core.claims import Claim, Confirmed, Refuted
from sayso.core.report import Location
from sayso.core.wording import clipped
from sayso.render.text import place_of, plain

_MAX_NAME_LENGTH = 80
_COLOURS = {"confirmed": "green", "refuted": "red", "unknown": "yellow"}


class Explanation(msgspec.Struct, kw_only=True):
    kind: str
    name: str
    status: str
    reason: str
    source: str | None = None
    code: str | None = None
    remedy: str | None = None
    location: Location


def explanation_of(claim: Claim) -> Explanation:
    explanation = partial(Explanation, kind=claim.kind, name=claim.name, location=claim.location)
    if isinstance(result := claim.result, Confirmed):
        return explanation(status="confirmed", reason=result.evidence, source=result.source or None)
    if isinstance(result, Refuted):
        return explanation(status="refuted", reason=result.proof)
    remedy = all_unknowns().get(result.code, result).remedy or None
    return explanation(status="unknown", reason=result.reason, code=result.code, remedy=remedy)


def render_explanations(claims: Sequence[Claim], where: str) -> str:
    """Render the claims for a terminal. `where` names the line, in case it has none."""
    if not claims:
        return f"There is no claim at {plain(where)}."
    return "\n\n".join(_explained(explanation_of(claim)) for claim in claims)


def _explained(explanation: Explanation) -> str:
    status = explanation.status + (f"[{explanation.code}]" if explanation.code else "")
    name = clipped(" ".join(explanation.name.split()), _MAX_NAME_LENGTH)
    subject = name if explanation.kind == "part" else f"{explanation.kind} {name}"
    source = f" ({plain(explanation.source)})" if explanation.source else ""
    remedy = f"\n  = to have it checked: {explanation.remedy}" if explanation.remedy else ""
    label = click.style(status, fg=_COLOURS[explanation.status], bold=True)
    return (
        f"{label}: {plain(subject)}\n"
        f"  --> {place_of(explanation.location)}\n"
        f"  = {plain(explanation.reason)}{source}{remedy}"
    )
