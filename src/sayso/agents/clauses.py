"""Splits a confirmed sentence into the clauses that steps support and those that none does."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec.structs import replace

from sayso.agents.claims import CODE, QUOTED, AgentClaim, reworded
from sayso.agents.corpus import normalised
from sayso.agents.loose_json import text_of
from sayso.agents.verification import ClaimVerifier, RecognisedClaim
from sayso.agents.verification.citations import CITATION
from sayso.agents.verification.verdict import TurnReport
from sayso.grounding.headings import is_statement
from sayso.grounding.sentences import Span
from sayso.grounding.small_talk import is_small_talk
from sayso.grounding.words import content_stems

_LINKING = (
    r"(?:and|but|so|which|while|because|plus|then|including|even|after|with|without|on|in|for|at"
    r"|across|under|against|that)"
)
_CONNECTIVE = re.compile(rf"(?:(?:[,;:] | [—–|+&-] |—| \(|\) | (?={_LINKING} ))(?:{_LINKING} )*)+")
_UNBROKEN = re.compile(rf"{CODE.pattern}|{QUOTED.pattern}|\[[^\[\]]*\]\([^()]*\)")
_ADDS_NOTHING = frozenset(
    content_stems(
        """done all now still again locally successfully cleanly expected requested no zero 0 error
        failure issue regression fix change edit run ran test suite total file result finally"""
    )
)
_MAX_PARTS = 16
"""Each clause is verified twice, so the rest of a longer sentence is one clause."""


class ClauseSplitter:
    """Splits the sentences of one report."""

    def __init__(self, report: TurnReport) -> None:
        self._history = report.record.history
        self._verify = ClaimVerifier(report).verify

    def split(self, recognised: RecognisedClaim) -> tuple[list[AgentClaim], list[AgentClaim]]:
        """Return the supported and the unsupported parts of the sentence."""
        claim = recognised.claim
        spans = list(_parts(claim.text))
        if len(spans) < 2 or not claim.asserted or CITATION.search(claim.text):
            return [claim], []
        is_backed = [self._is_backed(claim, span) for span in spans]
        if not any(is_backed):
            return [claim], []
        is_unbacked = {
            span: not known and self._says_more(recognised, span)
            for span, known in zip(spans, is_backed, strict=True)
        }
        if not any(is_unbacked.values()):
            return [claim], []
        backed: list[AgentClaim] = []
        unbacked: list[AgentClaim] = []
        for key, run in groupby(spans, is_unbacked.__getitem__):
            own = list(run)
            (unbacked if key else backed).append(_subclaim(claim, (own[0][0], own[-1][1])))
        return backed, unbacked

    def _is_backed(self, claim: AgentClaim, span: Span) -> bool:
        """Whether the clause is supported alone, or the sentence's verdicts depend on it."""
        alone = self._verify(_subclaim(claim, span))
        if alone and all(each.cause is None and each.is_conclusive for each in alone):
            return True
        start, end = span
        before = max((stop for _, stop in _parts(claim.text) if stop <= start), default=0)
        after = min((begin for begin, _ in _parts(claim.text) if begin >= end), default=end)
        text = claim.text[:before] + claim.text[end:] if before else claim.text[after:]
        rest = replace(reworded(claim, text), block=claim.block, language=claim.language)
        return self._verify(rest) != self._verify(claim)

    def _says_more(self, recognised: RecognisedClaim, span: Span) -> bool:
        """Whether the clause asserts something that the supporting step does not show."""
        claim = recognised.claim
        said = _subclaim(claim, span).asserted.strip(" .!)|")
        is_label = span[0] == 0 and claim.text[span[1] :].lstrip().startswith((":", "|"))
        if not said or said not in claim.asserted or (is_label and not is_statement(said)):
            return False
        if _ADDS_NOTHING.issuperset(content_stems(said)) or is_small_talk(said):
            return False
        action = self._history.action_at(recognised.verdict.step)
        if action is None:
            return True
        # What the agent wrote into a file is not evidence.
        typed = action.path or text_of(list(action.call.arguments.values()))
        whole_words = rb"(?<!\w)" + re.escape(normalised(said)) + rb"(?!\w)"
        return not re.search(whole_words, normalised(f"{typed} {action.output}"))


def _parts(text: str) -> Iterator[Span]:
    """The clauses and phrases, without the words that join them."""
    masked = _UNBROKEN.sub(lambda found: "_" * len(found[0]), text).replace("\n", " ")
    breaks = [found.span() for found in _CONNECTIVE.finditer(masked)][: _MAX_PARTS - 1]
    for (_, start), (end, _) in pairwise([(0, 0), *breaks, (len(text), 0)]):
        if start < end:
            yield start, end


def _subclaim(claim: AgentClaim, span: Span) -> AgentClaim:
    return replace(reworded(claim, claim.text[slice(*span)]), start=claim.start + span[0])
