"""Handles a case from the history whose credentials were replaced with asterisks."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.core.case import Case
from sayso.core.claims import Refuted
from sayso.core.outcome import Outcome
from sayso.core.report import Location
from sayso.core.text import Positions
from sayso.core.unchecked import reading_order
from sayso.core.unknowns import MASKED

_MASKED_VALUE = r"[^\s*]{3}\*{3,}"


def mark_masked_unknown(case: Case, outcomes: list[Outcome]) -> list[Outcome]:
    """Make each masked value an unknown claim that prevents an approval.

    Masking may hide a fault, such as a hardcoded secret, or cause one, such as a syntax error.
    """
    if not case.masked:
        return outcomes
    places = list(_masked_places(case))
    places += (f.location for each in outcomes for f in each.findings if f.method == "execution")
    if not places:
        return outcomes
    own = Outcome(
        unchecked=[MASKED.entry("masked text", *places)],
        shortfalls=["credentials in the text were masked"],
    )
    return [*map(_without_affected_findings, outcomes), own]


def _masked_places(case: Case) -> Iterator[Location]:
    for file, text in ((None, case.response or ""), *case.files.items()):
        positions = Positions(text, file)
        yield from (positions.locate(*found.span()) for found in re.finditer(_MASKED_VALUE, text))


def _without_affected_findings(outcome: Outcome) -> Outcome:
    """Drop findings on a masked line, and those of a run, which masking may have broken."""
    affected = {
        each.id: reading_order(each.location)
        for each in outcome.findings
        if each.method == "execution" or re.search(_MASKED_VALUE, each.location.snippet)
    }
    places = set(affected.values())
    return replace(
        outcome,
        findings=[each for each in outcome.findings if each.id not in affected],
        claims=[
            each
            for each in outcome.claims
            if not (isinstance(each.result, Refuted) and reading_order(each.location) in places)
        ],
    )
