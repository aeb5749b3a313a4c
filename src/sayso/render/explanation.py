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

_LONGEST_NAME = 80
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
    told = partial(Explanation, kind=claim.kind, name=claim.name, location=claim.location)
    if isinstance(result := claim.result, Confirmed):
        return told(status="confirmed", reason=result.evidence, source=result.source or None)
    if isinstance(result, Refuted):
        return told(status="refuted", reason=result.proof)
    remedy = all_unknowns().get(result.code, result).remedy or None
    return told(status="unknown", reason=result.reason, code=result.code, remedy=remedy)


def render_explanations(claims: Sequence[Claim], where: str) -> str:
    """`where` names the line, for when it has no claim."""
    if not claims:
        return f"There is no claim at {plain(where)}."
    return "\n\n".join(_explained(explanation_of(claim)) for claim in claims)


def _explained(told: Explanation) -> str:
    status = told.status + (f"[{told.code}]" if told.code else "")
    name = clipped(" ".join(told.name.split()), _LONGEST_NAME)
    subject = name if told.kind == "part" else f"{told.kind} {name}"
    rows = [
        click.style(status, fg=_COLOURS[told.status], bold=True) + f": {plain(subject)}",
        f"  --> {place_of(told.location)}",
        f"  = {plain(told.reason)}" + (f" ({plain(told.source)})" if told.source else ""),
    ]
    return "\n".join(rows + [f"  = to have it checked: {told.remedy}"] * bool(told.remedy))
