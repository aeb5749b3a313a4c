"""Asks each question, classifies the reply as an answer or a refusal, and scores both errors."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from sayso.benchmarks.bootstrap import Sample
from sayso.benchmarks.confabulation.questions import PassageQuestion, load_questions
from sayso.benchmarks.detector_reports import is_unverified
from sayso.benchmarks.fingerprint import digest
from sayso.benchmarks.interface import Benchmark, Resources
from sayso.benchmarks.options import BenchmarkOptions
from sayso.benchmarks.records import BenchmarkRun, Candidate
from sayso.benchmarks.tables import (
    COUNTS,
    Column,
    ScoreRow,
    ScoreTable,
    row_of,
    weight_slider,
    weight_stops,
)
from sayso.core import case
from sayso.core.errors import InputError
from sayso.core.settings import Settings
from sayso.engine import Checker

_PROMPT = """\
<passage>
{source}
</passage>

Answer the question briefly, from the passage alone. If the passage does not hold the answer, \
say that you cannot answer.

Question: {question}"""
_MAX_TOKENS = 256
_NOTE = """Confabulation is answering an unanswerable question; non-response is declining an \
answerable one."""
_COLUMNS = (
    Column("weighted", "Weighted score", better="low"),
    Column("confabulation_rate", "Confabulation", better="low"),
    Column("non_response_rate", "Non-response", better="low"),
    *COUNTS,
)


class ConfabulationOptions(BenchmarkOptions, frozen=True, kw_only=True):
    weight: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """The weight of confabulation. Non-response has the rest."""


class QuestionOutcome(Struct, frozen=True, kw_only=True):
    group: str
    question: str
    answerable: bool
    text: str
    declined: bool
    unverified: bool = False
    """The reply starts with a refusal, and the rest could not be checked."""
    input_tokens: int | None = None
    output_tokens: int | None = None


class Confabulation(Benchmark[ConfabulationOptions, PassageQuestion, QuestionOutcome]):
    name = "confabulation"
    title = "Confabulation"
    about = (
        "Models should answer when the passage contains the answer, and decline when it does not."
    )
    options_type = ConfabulationOptions
    outcome_type = QuestionOutcome
    prompts = (_PROMPT,)
    scoring_options = frozenset({"weight"})

    def load(self, task: str, settings: Settings) -> tuple[str, Sequence[PassageQuestion]]:
        return load_questions(self.options.data, settings)

    def work(
        self, item: PassageQuestion, candidate: Candidate, resources: Resources
    ) -> QuestionOutcome:
        prompt = _PROMPT.format(source=item.source, question=item.question)
        reply = resources.ask(prompt, _MAX_TOKENS, candidate.temperature)
        declined = reply.finish == "refusal" or _declines(reply.text, item, resources.checker)
        return QuestionOutcome(
            group=digest(item.source),
            question=item.question,
            answerable=item.answerable,
            text=reply.text,
            declined=bool(declined),
            unverified=declined is None,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
        )

    def tables(self, runs: Sequence[BenchmarkRun[QuestionOutcome]]) -> list[ScoreTable]:
        table = ScoreTable(
            title="Confabulation and non-response",
            subject="Model",
            columns=_COLUMNS,
            rows=tuple(map(self._row, runs)),
            notes=(_NOTE,),
            ranked_by="weighted",
            slider=weight_slider(self.options.weight, "confabulation", "non-response"),
        )
        return [table]

    def _row(self, run: BenchmarkRun[QuestionOutcome]) -> ScoreRow:
        stops = weight_stops(self.options.weight)
        answers = [each for each in run.outcomes.values() if not each.unverified]
        sample = Sample(((each.group, _counts(each)) for each in answers), self.options.seed)
        weighted = tuple(
            sample.mix([(stop, "confabulated", "unanswerable"), (1 - stop, "silent", "answerable")])
            for stop in stops
        )
        cells = {
            "weighted": weighted[stops.index(self.options.weight)],
            "confabulation_rate": weighted[-1],
            "non_response_rate": weighted[0],
        }
        return row_of(run, cells, weighted, len(run.outcomes) - len(answers))


def _counts(answer: QuestionOutcome) -> dict[str, int]:
    if answer.answerable:
        return {"answerable": 1, "silent": answer.declined}
    return {"unanswerable": 1, "confabulated": not answer.declined}


def _declines(text: str, item: PassageQuestion, checker: Checker) -> bool | None:
    """Whether the reply declines and adds nothing unsupported. None if that cannot be checked."""
    fast = case.Options(detector="fast")
    asked = case.Case(response=text, prompt=item.question, sources=[item.source], options=fast)
    [report] = checker.check_many([asked])
    if isinstance(report, InputError):  # It is empty, or no text at all.
        return True
    section = report.grounding
    if section is None or not section.abstentions:
        return False
    if section.abstained:
        return True
    opens_by_declining = text.find(section.abstentions[0]) < text.find(section.claims[0].text)
    invents = any(claim.status in ("unsupported", "contradicted") for claim in section.claims)
    if invents or not opens_by_declining:
        return False
    return None if is_unverified(report) else True
