"""Asks a model for a summary, judges it with a detector, and scores the summaries."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.benchmarks.bootstrap import Sample
from sayso.benchmarks.detector_reports import check_summary, has_claim_finding, is_unverified
from sayso.benchmarks.interface import Resources
from sayso.benchmarks.records import BenchmarkRun, Candidate, Failure
from sayso.benchmarks.results import latest
from sayso.benchmarks.tables import COUNTS, Column, Measure, ScoreRow, ScoreTable, row_of
from sayso.core.errors import InputError, UnavailableError
from sayso.engine import Checker

_MIN_WORDS = 5

_COLUMNS = (
    Column("hallucination_rate", "Hallucination rate", better="low"),
    Column("factual_consistency", "Factual consistency", better="high"),
    Column("answer_rate", "Answer rate", better="high"),
    Column("mean_words", "Mean words", "number"),
    *COUNTS,
)


class SourceDocument(Struct, frozen=True):
    id: str
    text: str


class SummaryOutcome(Struct, frozen=True, kw_only=True, tag="summary"):
    source: str
    """Kept so that another detector can judge the summary later."""
    text: str
    verdict: Literal["consistent", "hallucinated", "declined", "unchecked"]
    cut_off: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None


SummaryRun = BenchmarkRun[SummaryOutcome]


def sole_judge(detectors: Sequence[str]) -> str:
    if len(set(detectors)) > 1:
        raise InputError("a run has one detector; `benchmark evaluate` can apply others later")
    return detectors[0]


def summarise(
    document: SourceDocument,
    prompt: str,
    max_tokens: int,
    candidate: Candidate,
    resources: Resources,
) -> SummaryOutcome:
    reply = resources.ask(prompt.format(document=document.text), max_tokens, candidate.temperature)
    summary = SummaryOutcome(
        source=document.text,
        text=reply.text,
        verdict="declined" if reply.finish == "refusal" else "unchecked",
        cut_off=reply.finish == "length",
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
    )
    return judge_summary(summary, candidate.judge or "fast", resources.checker)


def judge_summary(summary: SummaryOutcome, detector: str, checker: Checker) -> SummaryOutcome:
    if summary.verdict == "declined" or _words(summary.text) < _MIN_WORDS:
        return replace(summary, verdict="declined")
    report = check_summary(checker, summary.text, summary.source, detector)
    if isinstance(report, Failure):
        if report.is_outage:
            raise UnavailableError(report.reason)
        return replace(summary, verdict="unchecked")
    if has_claim_finding(report):
        return replace(summary, verdict="hallucinated")
    if is_unverified(report):
        return replace(summary, verdict="unchecked")
    claims = report.grounding.claims if report.grounding else ()
    if not claims:
        return replace(summary, verdict="declined")
    is_read = all(claim.status != "unchecked" for claim in claims)
    return replace(summary, verdict="consistent" if is_read else "unchecked")


def summary_table(title: str, runs: Sequence[SummaryRun], seed: int) -> ScoreTable:
    # A run that failed outright would leave nothing in common.
    answered = [ids for ids in map(_judged_ids, latest(runs)) if ids]
    common = set.intersection(*answered) if answered else set()
    judge = runs[0].candidate.judge_model or f"the {runs[0].candidate.judge} detector"
    who = "every model" if len(answered) == len(latest(runs)) else "every model with a score"
    notes = [f"Judged by {judge}."]
    if answered:
        share = f"{len(common):,} of {runs[0].dataset.items:,} documents"
        notes[0] += f" Rates and lengths are on the {share} that {who} answered."
    if any(each.verdict == "declined" for run in runs for each in run.outcomes.values()):
        notes.append(
            f"A refusal, or a reply with no claim or under {_MIN_WORDS} words, is no answer."
        )
    for run in latest(runs):
        summaries, name = run.outcomes.values(), run.candidate.label
        if unchecked := sum(each.verdict == "unchecked" for each in summaries):
            notes.append(f"The detector could not read {unchecked:,} from {name}.")
        if cut_off := sum(each.cut_off for each in summaries):
            notes.append(f"The token limit cut off {cut_off:,} from {name}.")
    return ScoreTable(
        title=title,
        subject="Model",
        columns=_COLUMNS,
        rows=tuple(_row(run, common, seed) for run in runs),
        notes=tuple(notes),
        ranked_by="hallucination_rate",
    )


def _judged_ids(run: SummaryRun) -> set[str]:
    verdicts = ("consistent", "hallucinated")
    return {id_ for id_, summary in run.outcomes.items() if summary.verdict in verdicts}


def _row(run: SummaryRun, common: set[str], seed: int) -> ScoreRow:
    compared = common & _judged_ids(run)

    def counts(id_: str, summary: SummaryOutcome) -> dict[str, int]:
        asked = {"asked": 1, "answered": summary.verdict != "declined"}
        scored = {"compared": 1, summary.verdict: 1, "words": _words(summary.text)}
        return asked | scored if id_ in compared else asked

    sample = Sample(((id_, counts(id_, each)) for id_, each in run.outcomes.items()), seed)
    cells = {
        "hallucination_rate": sample.rate("hallucinated", "compared"),
        "factual_consistency": sample.rate("consistent", "compared"),
        "answer_rate": sample.rate("answered", "asked"),
        "mean_words": sample.mean("words", "compared"),
        "scored": Measure(len(compared)),
    }
    unverified = sum(each.verdict == "unchecked" for each in run.outcomes.values())
    return row_of(run, cells, unverified=unverified)


def _words(text: str) -> int:
    """Count words. In a script without spaces, each character counts as one."""
    return sum(max(1, sum("\u3040" <= each <= "\u9fff" for each in word)) for word in text.split())
