"""The claims of prose that has no source to be checked against."""

from sayso.core.case import Case
from sayso.core.claims import Claim
from sayso.core.text import Positions
from sayso.core.unknowns import NO_SOURCE
from sayso.grounding.claims import read_answer
from sayso.grounding.prose import prose_of


def unsourced_claims(case: Case) -> list[Claim]:
    claims = []
    for file, text in prose_of(case):
        positions = Positions(text, file)
        claims += [
            Claim("sentence", each.text, positions.locate(each.start, each.end), NO_SOURCE)
            for each in read_answer(text).claims
        ]
    return claims
