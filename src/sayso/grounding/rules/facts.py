"""The input of the grounding rules."""

from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.core.rule import Fault
from sayso.core.text import Positions
from sayso.core.wording import clipped_at_word

if TYPE_CHECKING:
    from sayso.grounding.verdict import Cause, Flaw, SupportVerdict

_SHOWN = 70


class LocatedVerdict(Struct, frozen=True):
    """The verdict on one claim, with the positions of the text that it is in."""

    verdict: "SupportVerdict"
    positions: Positions

    def flaws(self, cause: "Cause") -> list["Flaw"]:
        return [flaw for flaw in self.verdict.flaws if flaw.cause == cause]

    def is_whole(self, flaw: "Flaw") -> bool:
        return flaw.end - flaw.start == len(self.verdict.claim.text)

    def quoted(self, flaw: "Flaw") -> str:
        """The part at fault, cut short. A message needs it: equal messages count once."""
        claim = self.verdict.claim
        part = claim.statement if self.is_whole(flaw) else claim.text[flaw.start : flaw.end]
        part = " ".join(part.split()).strip('"“”')
        return f'"{clipped_at_word(part, _SHOWN)}"'

    def fault(self, flaw: "Flaw", message: str, suggestion: str, *notes: str) -> Fault:
        claim, passage = self.verdict.claim, self.verdict.passage
        shown = "no passage of the sources shares a word with it"
        if passage:
            source = f"source {passage.source}" if passage.source.isdigit() else passage.source
            where = source if flaw.is_contradiction else f"closest in {source}"
            shown = f'{where}: "{passage.text}"'
        if (opinion := self.verdict.opinion) and opinion.is_faulty:
            notes = (opinion.as_evidence,)
        start, end = claim.start + flaw.start, claim.start + flaw.end
        return Fault(
            message,
            self.positions.locate(start, end, claim.text),
            (shown, *notes),
            suggestion,
            confidence=round(min(0.95, 1 - (self.verdict.support or 0)), 2),
            severity="medium" if self.verdict.status == "doubtful" else "high",
        )
