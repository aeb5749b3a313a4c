"""Asks a model for code, checks it, and asks follow-up questions about packages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from sayso.benchmarks.code import package_scores, scores
from sayso.benchmarks.code.answers import CodeOutcome, CodeRun, grade
from sayso.benchmarks.code.package_questions import NEEDS, TASK, PackageQuestions
from sayso.benchmarks.code.prompts import SUITE, CodePrompt, read_prompts
from sayso.benchmarks.interface import Benchmark, Resources
from sayso.benchmarks.options import BenchmarkOptions
from sayso.benchmarks.records import Candidate
from sayso.benchmarks.tables import ScoreTable
from sayso.core.errors import UnavailableError
from sayso.core.report import Report
from sayso.core.settings import Settings
from sayso.llm.interface import Model
from sayso.repair.attempts import Attempt
from sayso.repair.generation import Budget, Strategy, generate

_STRATEGIES: dict[str, Strategy] = {
    "": "plain",
    "always documented": "documented",
    "DAG++": "selective",
}
"""By the candidate's variant."""
_CALL_FAILED = "a call failed"


class CodeOptions(BenchmarkOptions, frozen=True, kw_only=True):
    repair: bool = False
    repeats: Annotated[int, Meta(ge=0, le=100)] = 10
    max_tokens: Annotated[int, Meta(ge=16, le=100_000)] = 1024
    weight: Annotated[float, Meta(ge=0, le=1)] = 0.7
    """The weight of hallucination. Non-implementation has the rest."""


class CodeItem(Struct, frozen=True):
    """One item. It holds all that affects difficulty, since runs are compared on equal items."""

    id: str
    prompt: CodePrompt
    max_tokens: int
    is_run: bool


class CodeBenchmark(Benchmark[CodeOptions, CodeItem, CodeOutcome]):
    name = "code"
    title = "Code"
    about = "Models write code for requests that tempt them to invent APIs and packages."
    options_type = CodeOptions
    outcome_type = CodeOutcome
    prompts = (NEEDS, TASK)
    scoring_options = frozenset({"weight", "repair"})

    def load(self, task: str, settings: Settings) -> tuple[str, Sequence[CodeItem]]:
        path = Path(self.options.data).expanduser() if self.options.data else SUITE
        tasks = [
            CodeItem(each.id, replace(each, premise=None), self.options.max_tokens, settings.run)
            for each in read_prompts(path)
        ]
        name = "sayso's prompts" if path == SUITE else path.name
        how = "run" if settings.run else "not run"
        return f"{name} ({self.options.max_tokens:,} tokens, {how})", tasks

    def model_candidates(self, model: Model) -> list[Candidate]:
        [plain] = super().model_candidates(model)
        variants = _STRATEGIES if self.options.repair else [""]
        return [replace(plain, variant=each) for each in variants]

    def work(self, item: CodeItem, candidate: Candidate, resources: Resources) -> CodeOutcome:
        prompt, budget = item.prompt, Budget(reply_tokens=item.max_tokens)
        strategy = _STRATEGIES[candidate.variant]
        generation = generate(
            resources.checker, resources.model, prompt.case(), strategy=strategy, budget=budget
        )
        if generation.stopped.startswith(_CALL_FAILED):
            raise UnavailableError(generation.stopped)
        for attempt in generation.attempts:
            _require_complete(attempt.report)  # An outage would have affected the repair loop.
        report = _report_on(generation.best, prompt, resources)
        cut_off = generation.best.finish == "length"
        answer = CodeOutcome(
            kind=prompt.kind,
            text=generation.best.text,
            cut_off=cut_off,
            verdict=grade(report, len(prompt.criteria), cut_off),
            calls=len(generation.attempts),
            tokens=generation.tokens,
        )
        questions = PackageQuestions(prompt, resources, item.max_tokens)
        answer = questions.with_packages_in_answer(answer, report)
        if strategy != "plain":
            return answer
        answer = questions.with_listed_packages(answer)
        return questions.with_persistence(answer, self.options.repeats)

    def tables(self, runs: Sequence[CodeRun]) -> list[ScoreTable]:
        seed = self.options.seed
        return [*scores.tables(runs, self.options.weight, seed), *package_scores.tables(runs, seed)]


def _report_on(attempt: Attempt, prompt: CodePrompt, resources: Resources) -> Report | None:
    """Return the report without token confidence, which only some providers supply."""
    report = attempt.report
    if report and report.code and report.code.confidence:
        report = resources.checker.check(prompt.case(attempt.text))
        _require_complete(report)
    return report


def _require_complete(report: Report | None) -> None:
    for each in report.unchecked if report else ():
        if each.failed:
            raise UnavailableError(f"{each.what}: {each.reason}")
