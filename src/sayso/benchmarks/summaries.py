"""Measures how often a model's summaries are unfaithful. After Vectara's leaderboard."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from sayso.benchmarks import rows
from sayso.benchmarks.faithbench.data import documents_of, is_release, load_items
from sayso.benchmarks.interface import Benchmark, Resources
from sayso.benchmarks.options import DetectorOptions
from sayso.benchmarks.records import BenchmarkRun, Candidate
from sayso.benchmarks.summarising import (
    SourceDocument,
    SummaryOutcome,
    judge_summary,
    sole_judge,
    summarise,
    summary_table,
)
from sayso.benchmarks.tables import ScoreTable
from sayso.core.case import Source
from sayso.core.errors import InputError
from sayso.core.settings import Settings
from sayso.core.validation import convert
from sayso.engine import Checker
from sayso.grounding.sources import NOT_READ, read_sources
from sayso.llm.interface import Model

_PROMPT = """\
Write a concise summary of the document below, covering its main points. Use only facts that the \
document states, and add nothing that you know from elsewhere. Reply with the summary alone.

<document>
{document}
</document>"""
_MAX_TOKENS = 512


class _Row(Struct, frozen=True):
    id: str | int | None = None
    source: str | None = None
    text: str | None = None
    sources: tuple[str | Source, ...] = ()


class Summaries(Benchmark[DetectorOptions, SourceDocument, SummaryOutcome]):
    name = "summaries"
    title = "Summaries"
    about = "Models summarise documents from their facts alone, and a detector judges each summary."
    options_type = DetectorOptions
    outcome_type = SummaryOutcome
    prompts = (_PROMPT,)

    def load(self, task: str, settings: Settings) -> tuple[str, Sequence[SourceDocument]]:
        data = self.options.data
        if data is None or is_release(Path(data)):
            return "FaithBench's sources", documents_of(load_items(data, settings))
        path = Path(data)
        is_table = path.suffix.lower() in rows.SUFFIXES and not path.is_dir()
        found = _in_table(path) if is_table else _in_files(path)
        first: dict[str, SourceDocument] = {}
        for document in found:  # A case file repeats a source for every answer to it.
            first.setdefault(document.text, document)
        return path.resolve().name, list(first.values())

    def model_candidates(self, model: Model) -> list[Candidate]:
        judge = sole_judge(self.options.detectors)
        return [replace(candidate, judge=judge) for candidate in super().model_candidates(model)]

    def work(
        self, item: SourceDocument, candidate: Candidate, resources: Resources
    ) -> SummaryOutcome:
        return summarise(item, _PROMPT, _MAX_TOKENS, candidate, resources)

    def judge_again(
        self, outcome: SummaryOutcome, detector: str, checker: Checker
    ) -> SummaryOutcome:
        return judge_summary(outcome, detector, checker)

    def tables(self, runs: Sequence[BenchmarkRun[SummaryOutcome]]) -> list[ScoreTable]:
        return [summary_table("Hallucination in summaries", runs, self.options.seed)]


def _in_table(path: Path) -> Iterator[SourceDocument]:
    for number, (where, fields) in enumerate(rows.read_rows(path, ("text", "source")), 1):
        row = convert(fields, _Row, where)
        parts = (each if isinstance(each, str) else each.text or "" for each in row.sources)
        # Beside `text`, a `source` says where it came from.
        text = row.text or row.source or "\n\n".join(parts)
        if not text.strip():
            raise InputError(f"{where}: give the document as `text`, `source` or `sources`")
        yield SourceDocument(str(number if row.id is None else row.id), text)


def _in_files(path: Path) -> Iterator[SourceDocument]:
    pages: dict[str, list[str]] = {}
    for source in read_sources([path]):
        name = str(source.id)
        if source.text:
            file = Path(name.rpartition(", page ")[0] or name)
            inside = file.relative_to(path).as_posix() if path.is_dir() else path.name
            pages.setdefault(inside, []).append(source.text)
        elif source.read_error not in (None, NOT_READ) and ", page " not in name:
            raise InputError(f"cannot read {name} ({source.read_error})")
    return (SourceDocument(name, "\n\n".join(texts)) for name, texts in pages.items())


BENCHMARK = Summaries
