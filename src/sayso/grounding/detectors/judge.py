"""Asks a language model of the user's choice about each claim."""

from collections.abc import Sequence

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.grounding import Level, Passage
from sayso.core.settings import Settings
from sayso.core.wording import clipped
from sayso.grounding.comparison import ClaimComparison
from sayso.grounding.detectors.interface import Score, Unscored
from sayso.grounding.evidence import EvidenceIndex
from sayso.grounding.llm_judge_prompt import JudgeReply, read_statements, statements_request
from sayso.llm.interface import Model
from sayso.llm.models import open_judge

_SUPPORT: dict[Level, float] = {
    "consistent": 0.95,
    "benign": 0.65,
    "questionable": 0.35,
    "hallucinated": 0.1,
}
"""Points on the scale of the cutoffs. They are not measured probabilities."""
_AT_ONCE = 12
_EARLIER = 3
_SHORTEST_QUOTE = 8
_LONGEST_QUOTE = 500


class JudgeDetector:
    def __init__(self, model: Model, source_limit: int) -> None:
        self._model = model
        self._source_limit = source_limit

    def score(
        self, claims: Sequence[ClaimComparison], evidence: EvidenceIndex
    ) -> list[Score | Unscored]:
        scores: list[Score | Unscored] = []
        try:
            for start in range(0, len(claims), _AT_ONCE):
                earlier = claims[max(0, start - _EARLIER) : start]
                scores += self._ask(claims[start : start + _AT_ONCE], earlier, evidence)
        except UnavailableError as error:
            scores += [Unscored(str(error))] * (len(claims) - len(scores))
        return scores

    def close(self) -> None:
        self._model.close()

    def _ask(
        self,
        claims: Sequence[ClaimComparison],
        earlier: Sequence[ClaimComparison],
        evidence: EvidenceIndex,
    ) -> list[Score | Unscored]:
        is_whole = sum(len(text) for _, text in evidence.sources) <= self._source_limit
        sources = evidence.sources if is_whole else self._excerpts(claims, evidence)
        statements = [each.claim.statement for each in claims]
        before = [each.claim.statement for each in earlier]
        request = statements_request(sources, statements, evidence.question, before)
        data = [" ".join(statements), *before, evidence.question, *(text for _, text in sources)]
        replies = read_statements(self._model.ask(request).text, len(claims), data)
        if None in replies:
            self._model.forget(request)
        return [self._score(each, sources, is_whole) for each in replies]

    def _score(
        self, reply: JudgeReply | None, sources: Sequence[tuple[str, str]], is_whole: bool
    ) -> Score | Unscored:
        if reply is None:
            return Unscored(f"the reply of the judge, {self._model.name}, could not be read")
        passage = _quoted(reply.quote, sources)
        contradicted = reply.contradicted and passage is not None
        opinion = reply.opinion
        if not is_whole and opinion.is_faulty and not contradicted:
            return Unscored(
                f"the sources are over `llm.source_limit` ({self._source_limit:,} characters), "
                "and the judge found no support in the passages that it was shown"
            )
        return Score(_SUPPORT[opinion.level], contradicted, opinion=opinion, passage=passage)

    def _excerpts(
        self, claims: Sequence[ClaimComparison], evidence: EvidenceIndex
    ) -> list[tuple[str, str]]:
        """The passages closest to each claim in turn, with their neighbours, as far as they fit."""
        ranked = sorted((rank, at) for each in claims for rank, at in enumerate(each.closest))
        chosen, room = set(), self._source_limit
        for number in (at + step for _, at in ranked for step in (0, -1, 1)):
            if 0 <= number < len(evidence.units) and number not in chosen:
                room -= len(evidence.units[number].text)
                if room < 0:
                    break
                chosen.add(number)
        return [(evidence.units[at].source, evidence.units[at].text) for at in sorted(chosen)]


def _quoted(quote: str, sources: Sequence[tuple[str, str]]) -> Passage | None:
    """The judge's quotation as a passage, if a source really has it."""
    quote = " ".join(quote.split())
    if len(quote) < _SHORTEST_QUOTE:
        return None
    name = next((name for name, text in sources if quote in " ".join(text.split())), None)
    return None if name is None else Passage(source=name, text=clipped(quote, _LONGEST_QUOTE))


def load(settings: Settings, cache: Cache) -> JudgeDetector:
    model = open_judge("the judge detector", settings, cache)
    return JudgeDetector(model, settings.llm.source_limit)
