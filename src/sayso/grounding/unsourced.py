"""The claims of prose that has no source to be checked against."""

from sayso.core.case import Case
from sayso.core.claims import Claim
from sayso.core.text import Positions
from sayso.core.unknowns import NO_SOURCE
from sayso.grounding.prose import prose_of


def unsourced_claims(case: Case) -> list[Claim]:
    return [claim for file, text in prose_of(case) for claim in _claims(file, text)]


def _claims(file: str | None, text: str) -> list[Claim]:
    # Imported here, so that a check of code alone does not pay for it.
    from sayso.grounding.claims import read_answer
    from sayso.grounding.results import claims_from, unjudged

    verdicts = (unjudged(each, NO_SOURCE) for each in read_answer(text).claims)
    return claims_from(verdicts, Positions(text, file))
