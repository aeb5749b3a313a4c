"""Two tasks: classify FaithBench's summaries, and write new ones of its sources."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from sayso.benchmarks.detector_reports import check_summary, has_claim_finding, is_unverified
from sayso.benchmarks.faithbench.data import FAITHBENCH, documents_of, load_items
from sayso.benchmarks.faithbench.items import Item, Pooling
from sayso.benchmarks.faithbench.scoring import (
    Classified,
    GroundTruth,
    classification_tables,
    replies_without_a_level,
)
from sayso.benchmarks.interface import Benchmark, Resources
from sayso.benchmarks.options import DetectorOptions, MissCost
from sayso.benchmarks.records import AnyRun, Candidate, Failure
from sayso.benchmarks.summarising import (
    SourceDocument,
    SummaryOutcome,
    judge_summary,
    sole_judge,
    summarise,
    summary_table,
)
from sayso.benchmarks.tables import ScoreTable
from sayso.core.errors import InputError, UnavailableError
from sayso.core.settings import Settings
from sayso.engine import Checker
from sayso.grounding.llm_judge_prompt import SUMMARY_PROMPT, read_summary_opinion, summary_request
from sayso.llm.interface import Model

Task = Literal["classify", "summarise"]
Temperature = Annotated[float, Meta(ge=0, le=2)]

_WRITING_PROMPT = """\
Summarise the passage below in 2 or 3 sentences. Use only what the passage says. Reply with the \
summary alone.

<passage>
{document}
</passage>"""
_SUMMARY_TOKENS = 150


_Outcome = Classified | SummaryOutcome


class FaithBenchOptions(DetectorOptions, frozen=True, kw_only=True):
    tasks: Annotated[tuple[Task, ...], Meta(min_length=1)] = ("classify", "summarise")
    temperatures: Annotated[tuple[Temperature, ...], Meta(min_length=1)] = (0, 0.3, 0.7, 1)
    pooling: Pooling = "worst"
    challenging: bool = False
    min_entropy: Annotated[float, Meta(ge=0, le=1)] = 0.8
    """With eight stored detectors, 0.8 means that at least two disagree."""
    miss_cost: MissCost = 3


class FaithBench(Benchmark[FaithBenchOptions, Item | SourceDocument, _Outcome]):
    name = "faithbench"
    title = "FaithBench"
    about = "Summaries on which published detectors disagree, labelled by FaithBench's annotators."
    options_type = FaithBenchOptions
    outcome_type = _Outcome
    prompts = (_WRITING_PROMPT, SUMMARY_PROMPT)
    scoring_options = frozenset({"tasks", "temperatures", "pooling", "miss_cost"})

    def load(self, task: str, settings: Settings) -> tuple[str, Sequence[Item | SourceDocument]]:
        name, items = FAITHBENCH.name, load_items(self.options.data, settings)
        if self.options.challenging:
            name = f"{name}, challenging"
            items = [item for item in items if item.entropy >= self.options.min_entropy]
            if not items:
                raise InputError(f"no item has an entropy of {self.options.min_entropy:g} or more")
        return name, documents_of(items) if task == "summarise" else items

    def model_candidates(self, model: Model) -> list[Candidate]:
        judges = {"classify": None, "summarise": sole_judge(self.options.detectors)}
        temperatures = self.options.temperatures if model.takes_temperature else [None]
        return [
            Candidate(kind="model", name=model.name, task=task, temperature=t, judge=judges[task])
            for task in self.options.tasks
            for t in temperatures
        ]

    def detector_candidates(self) -> list[Candidate]:
        return [Candidate(kind="detector", name=n, task="classify") for n in self.options.detectors]

    def work(
        self, item: Item | SourceDocument, candidate: Candidate, resources: Resources
    ) -> _Outcome:
        if isinstance(item, SourceDocument):
            return summarise(item, _WRITING_PROMPT, _SUMMARY_TOKENS, candidate, resources)
        if candidate.kind == "model":
            return _classify(item, candidate, resources.model)
        report = check_summary(resources.checker, item.summary, item.source, candidate.name)
        if isinstance(report, Failure):
            raise UnavailableError(report.reason)
        flagged = has_claim_finding(report)
        unverified = not flagged and is_unverified(report)
        return Classified(known=GroundTruth.of(item), flagged=flagged, unverified=unverified)

    def unusable_replies(self, runs: Sequence[AnyRun]) -> Iterator[str]:
        return replies_without_a_level([run for run in runs if run.candidate.task == "classify"])

    def is_computation(self, candidate: Candidate) -> bool:
        return (candidate.kind, candidate.name) == ("detector", "fast")

    def judge_again(self, outcome: _Outcome, detector: str, checker: Checker) -> _Outcome:
        if isinstance(outcome, SummaryOutcome):
            return judge_summary(outcome, detector, checker)
        return outcome

    def tables(self, runs: Sequence[AnyRun]) -> list[ScoreTable]:
        options = self.options
        if runs[0].candidate.task == "summarise":
            return [summary_table("Writing faithful summaries", runs, options.seed)]
        return classification_tables(runs, options.pooling, options.miss_cost, options.seed)


def _classify(item: Item, candidate: Candidate, model: Model) -> Classified:
    reply = model.ask(summary_request(item.source, item.summary, candidate.temperature))
    opinion = read_summary_opinion(reply.text, (item.source, item.summary))
    return Classified(
        known=GroundTruth.of(item),
        flagged=opinion.is_faulty if opinion else None,
        level=opinion.level if opinion else None,
        reply=reply.text,
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
    )
