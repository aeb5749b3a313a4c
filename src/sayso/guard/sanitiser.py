"""Removes or marks the sentences of a report that the task's steps do not support."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from sayso.agents.claims import CODE, QUOTED, AgentClaim, as_one_claim, claims_of
from sayso.agents.events import AgentMessage
from sayso.agents.loose_json import decoded
from sayso.agents.record import TurnRecord
from sayso.agents.verification.check_claims import verify_checks
from sayso.agents.verification.success_claims import SuccessVerifier
from sayso.agents.verification.verdict import REFUTING, TurnReport
from sayso.core.cache import Cache
from sayso.core.patterns import any_of
from sayso.core.settings import Settings
from sayso.grounding.claims import claim_of
from sayso.grounding.evidence import EvidenceIndex
from sayso.grounding.pipeline import GroundingPipeline
from sayso.grounding.words import content_stems
from sayso.guard.duplicates import with_citations

MARK = "[UNVERIFIED] "

Reason = Literal["no evidence", "partial evidence", "hypothetical", "suggestion", "duplicate"]

_HEDGE = any_of(
    r"\b(?:most likely|probably|likely|presumably|possibly|perhaps|maybe|apparently)\b",
    r"\bI (?:think|believe|assume|guess|suspect)(?: that)?\b",
    r"\bit (?:seems|appears|looks like)(?: that)?",
    r"\b(?:seems?|appears?) to\b|(?<!you )\b(?:might|(?-i:may))\b",
    r"(?<!you )\bshould(?= (?:now )?(?:work|pass))",
)
_CAVEAT = any_of(r"\b(?:I|we)\b[^.]{0,40}(?:\bnot\b|n't\b|\bmissed\b|\bwrong\b)")
_HYPOTHETICAL = any_of(
    r"\b(?:hypothetically|in theory|theoretically|imagine|suppose|what if)\b",
    r"\bif\b[^.]{0,200}\b(?:would|could|were)\b|\b(?:would|could)\b(?! not|n't)[^.]{0,200}\bif\b",
)
_SUGGESTION = any_of(
    r"\b(?:I|we)(?:'d| would)? (?:recommend|suggest|advise)\b|^\W*consider\b|\bwould you like\b",
    r"\byou (?:should|could|might|may want|can also)\b|\bit would be (?:better|good|wise)\b",
)
_ASKS_FOR_ADVICE = any_of(
    r"\b(?:suggest|recommend|advi[cs]e|propose|improve|should|what if|ideas?)"
)
_BARE_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])?[ \t]*\r?\n?")


class Edit(Struct, frozen=True):
    """One sentence, before and after. `after` is empty when it was removed."""

    reason: Reason
    before: str
    after: str


class Sanitised(Struct, frozen=True):
    text: str
    edits: tuple[Edit, ...]


class Sanitiser:
    def __init__(self, record: TurnRecord, strict: bool) -> None:
        self._record = record
        self._is_strict = strict and not _ASKS_FOR_ADVICE.search(record.task)

    def clean(self, text: str, find_firsts: Callable[[Sequence[str]], list[int]]) -> Sanitised:
        if isinstance(decoded(text), dict):  # Structured output is for a program: leave it whole.
            return Sanitised(text, ())
        sentences = [c for c in claims_of(AgentMessage(0, text)) if not _is_quoted(c)]
        edits = {claim.start: edit for claim in sentences if (edit := self._edit(claim))}
        edits |= _merges([claim for claim in sentences if claim.start not in edits], find_firsts)
        for start in sorted(edits, reverse=True):
            text = _applied(text, start, edits[start])
        cleaned = re.sub(r"\A\n+", "", text).rstrip(" ")
        return Sanitised(cleaned, tuple(edits[start] for start in sorted(edits)))

    def _edit(self, claim: AgentClaim) -> Edit | None:
        own_words = CODE.sub("", QUOTED.sub("", claim.plain))
        if self._is_strict and _SUGGESTION.search(own_words):
            return _removal(claim, "suggestion")
        if self._is_strict and _HYPOTHETICAL.search(own_words):
            return _removal(claim, "hypothetical")
        if not _HEDGE.search(own_words) or _CAVEAT.search(own_words) or MARK in claim.text:
            return None
        flat = " ".join(_HEDGE.sub("", claim.plain).split())
        if len(content_stems(flat)) < 2 or flat.endswith("?"):
            return None  # "At least I think so." is what keeps the sentence before it hedged.
        evidence = self._evidence_for(flat)
        if evidence == "none":
            return _removal(claim, "no evidence")
        return _marking(claim, "partial evidence") if evidence == "partial" else None

    def _evidence_for(self, statement: str) -> Literal["full", "partial", "none"]:
        claim = as_one_claim(AgentMessage(self._record.end, statement))
        report = TurnReport([claim], self._record)
        if verdicts := [*verify_checks(claim, report), *SuccessVerifier(report).verify(claim)]:
            causes = {verdict.cause for verdict in verdicts}
            if causes & REFUTING or all(verdict.step is None for verdict in verdicts):
                return "none"
            return "full" if causes == {None} else "partial"
        if self._seen is None:
            return "none"
        pipeline = GroundingPipeline(Settings(), Cache(None))
        [verdict] = pipeline.check_claims([claim_of(statement)], self._seen, "fast").verdicts
        if verdict.status == "supported" and not verdict.novel:
            return "full"
        is_mostly_new = 2 * len(verdict.novel) > len(set(content_stems(statement)))
        return "none" if is_mostly_new or verdict.status == "contradicted" else "partial"

    @cached_property
    def _seen(self) -> EvidenceIndex | None:
        steps = [a for a in self._record.this_turn if a.output.strip() or a.content.strip()]
        texts = [(str(a.step), f"{a.path}\n{a.content}\n{a.output}") for a in steps]
        return EvidenceIndex(texts) if texts else None


def _is_quoted(claim: AgentClaim) -> bool:
    text = claim.message.text
    return text[text.rfind("\n", 0, claim.start) + 1 :].lstrip(" ").startswith(">")


def _is_removable(claim: AgentClaim) -> bool:
    """Whether it is neither a quotation nor a lead-in, without which the rest reads as fact."""
    return not (claim.plain.endswith(":") or claim.block or QUOTED.search(claim.plain))


def _removal(claim: AgentClaim, reason: Reason) -> Edit:
    return Edit(reason, claim.text, "") if _is_removable(claim) else _marking(claim, reason)


def _marking(claim: AgentClaim, reason: Reason) -> Edit:
    is_row = claim.text.startswith("|")
    marked = f"| {MARK}{claim.text[1:].lstrip()}" if is_row else MARK + claim.text
    return Edit(reason, claim.text, marked)


def _merges(
    claims: list[AgentClaim], find_firsts: Callable[[Sequence[str]], list[int]]
) -> dict[int, Edit]:
    """Merge duplicates, except short items such as "Not changed", which rightly repeat."""
    claims = [claim for claim in claims if _is_removable(claim) and len(claim.plain.split()) > 3]
    firsts = find_firsts([claim.text for claim in claims])
    edits = {}
    for at, claim in enumerate(claims):
        repeats = [c.text for c, first in zip(claims, firsts, strict=True) if first == at]
        if (after := with_citations(claim.text, repeats) if repeats else "") != claim.text:
            edits[claim.start] = Edit("duplicate", claim.text, after)
    return edits


def _applied(text: str, start: int, edit: Edit) -> str:
    before, after = text[:start], text[start + len(edit.before) :]
    if edit.after:
        return before + edit.after + after
    line_start, line_end = before.rfind("\n") + 1, after.find("\n") + 1 or len(after)
    if not _BARE_ITEM.fullmatch(before[line_start:] + after[:line_end]):
        return before + after.lstrip(" ") if after[:1] == " " else before.rstrip(" ") + after
    before, after = before[:line_start], after[line_end:]
    return before + (after.removeprefix("\n") if before.endswith("\n\n") else after)
