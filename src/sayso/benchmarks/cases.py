"""Scores detectors on a user's own file of labelled cases."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.benchmarks.detection import DetectorPredictions, Prediction, detection_tables
from sayso.benchmarks.detector_reports import CLAIM_TYPES, is_unverified, report_or_failure
from sayso.benchmarks.fingerprint import digest
from sayso.benchmarks.interface import Benchmark, Resources
from sayso.benchmarks.options import DetectorOptions, MissCost
from sayso.benchmarks.records import BenchmarkRun, Candidate, Failure
from sayso.benchmarks.tables import ScoreTable
from sayso.core.case import Case
from sayso.core.casefile import BadCase, read_cases
from sayso.core.errors import InputError
from sayso.core.report import Finding
from sayso.core.settings import Settings
from sayso.core.severity import serious_findings
from sayso.core.validation import convert
from sayso.llm.interface import Model

_TYPES = {
    "api": {
        *("non_existent_package", "non_existent_api", "incorrect_parameters"),
        *("similar_but_wrong_api", "version_incompatibility", "undefined_name"),
    },
    "claim": CLAIM_TYPES,
    "reference": {"fabricated_reference", "mismatched_reference"},
    "topic": {"off_topic_reference"},
}


class CasesOptions(DetectorOptions, frozen=True, kw_only=True):
    miss_cost: MissCost = 3


class Label(Struct, frozen=True, kw_only=True):
    """A case's `expect`."""

    faulty: bool
    family: Literal["api", "claim", "reference", "topic", "runtime"] | None = None
    group: str | int | None = None
    file: str | None = None
    lines: tuple[int, int] | None = None
    quote: str | None = None


class LabelledCase(Struct, frozen=True, omit_defaults=True):
    """A case with its label. `sources` is always a list, so that saved digests still match."""

    id: str
    case: Case
    label: Label
    has_empty_sources: bool = False

    def case_for(self, detector: str) -> Case:
        sources = self.case.sources or (() if self.has_empty_sources else None)
        options = replace(self.case.options, detector=detector)
        return replace(self.case, sources=sources, options=options)


class CaseOutcome(Struct, frozen=True, kw_only=True):
    group: str
    faulty: bool
    flagged: bool
    findings: tuple[str, ...]
    """The messages of the findings that match the label."""
    unverified: bool = False


class CasesBenchmark(Benchmark[CasesOptions, LabelledCase, CaseOutcome]):
    name = "cases"
    title = "Labelled cases"
    about = "Detectors check your own cases, and are scored against your labels."
    options_type = CasesOptions
    outcome_type = CaseOutcome
    scoring_options = frozenset({"miss_cost"})
    looks_up_references = True

    def load(self, task: str, settings: Settings) -> tuple[str, Sequence[LabelledCase]]:
        if self.options.data is None:
            raise InputError("`cases` needs --data, a file with one labelled case a line")
        path = Path(self.options.data)
        cases = enumerate(read_cases(path), 1)
        return path.name, [_labelled(case, number, path) for number, case in cases]

    def model_candidates(self, model: Model) -> list[Candidate]:
        raise InputError("`cases` asks no model to write; use `benchmark evaluate cases`")

    def detector_candidates(self) -> list[Candidate]:
        return [Candidate(kind="detector", name=name) for name in self.options.detectors]

    def work_on_batch(
        self, items: Sequence[LabelledCase], candidate: Candidate, resources: Resources
    ) -> Iterator[CaseOutcome | Failure]:
        cases = [item.case_for(candidate.name) for item in items]
        for item, checked in zip(items, resources.checker.check_many(cases), strict=True):
            report, label = report_or_failure(checked, candidate.name), item.label
            if isinstance(report, Failure):
                yield report
                continue
            serious = serious_findings(report.findings)
            hits = tuple(each.message for each in serious if _matches_label(each, label))
            group = digest(item.case.sources or item.id if label.group is None else label.group)
            yield CaseOutcome(
                group=group,
                faulty=label.faulty,
                flagged=bool(hits),
                findings=hits,
                unverified=not hits and is_unverified(report),
            )

    def tables(self, runs: Sequence[BenchmarkRun[CaseOutcome]]) -> list[ScoreTable]:
        def predictions_of(run: BenchmarkRun[CaseOutcome]) -> DetectorPredictions:
            scored = [each for each in run.outcomes.values() if not each.unverified]
            calls = tuple(Prediction(each.group, each.faulty, each.flagged) for each in scored)
            failed, unverified = len(run.failures), len(run.outcomes) - len(scored)
            return DetectorPredictions(run.candidate.label, run.id, calls, failed, unverified)

        detectors, options = list(map(predictions_of, runs)), self.options
        return detection_tables("Finding faults", detectors, options.miss_cost, options.seed)


def _labelled(case: Case | BadCase, number: int, path: Path) -> LabelledCase:
    if isinstance(case, BadCase):
        raise InputError(f"{path}, {case.error}")
    if not isinstance(case.expect, dict) or "faulty" not in case.expect:
        raise InputError(f'{path}, case {number}: give it "expect": {{"faulty": true}} or false')
    label = convert(case.expect, Label, f"{path}, case {number}, `expect`")
    return LabelledCase(
        str(number if case.id is None else case.id),
        replace(case, expect=None, sources=case.sources or ()),
        label,
        has_empty_sources=case.sources is not None and not case.sources,
    )


def _matches_label(finding: Finding, label: Label) -> bool:
    """Whether the finding has the type and the location that the label gives, if it gives any."""
    place = finding.location
    if label.family == "runtime":
        if finding.method != "execution":
            return False
    elif label.family and finding.type not in _TYPES[label.family]:
        return False
    if label.file and place.file != label.file:
        return False
    if label.lines:
        return label.lines[0] <= place.line <= label.lines[1]
    if label.quote:
        quote, snippet = (re.sub(r"\W", "", text).lower() for text in (label.quote, place.snippet))
        return bool(snippet) and (quote in snippet or snippet in quote)
    return True


BENCHMARK = CasesBenchmark
