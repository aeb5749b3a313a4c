"""The interface of a benchmark: its items, the work for one item, and the score tables."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from sayso.benchmarks.options import BenchmarkOptions
from sayso.benchmarks.records import BenchmarkRun, Candidate, Failure, Outcome
from sayso.benchmarks.tables import ScoreTable
from sayso.core.errors import UnavailableError
from sayso.core.settings import Settings
from sayso.engine import Checker
from sayso.llm.interface import Message, Model, ModelRequest, Reply


class HasId(Protocol):
    @property
    def id(self) -> str: ...


OptionsT = TypeVar("OptionsT", bound=BenchmarkOptions)
ItemT = TypeVar("ItemT", bound=HasId)


class Resources(NamedTuple):
    """The resources that all workers share."""

    settings: Settings
    checker: Checker
    model_if_any: Model | None

    @property
    def model(self) -> Model:
        """The model. Its replies are cached until the run ends, so resuming repeats no call."""
        assert self.model_if_any, "only a model's run has a model"
        return self.model_if_any

    def ask(self, prompt: str, limit: int, temperature: float | None, sample: int = 0) -> Reply:
        """Send the model one message, for a reply of up to `limit` tokens."""
        messages = (Message("user", prompt),)
        request = ModelRequest(
            messages=messages, max_tokens=limit, temperature=temperature, sample=sample
        )
        return self.model.ask(request)


class Benchmark(ABC, Generic[OptionsT, ItemT, Outcome]):
    """A benchmark. Items and outcomes are msgspec Structs, and `work` must be thread-safe."""

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    """One sentence, for the leaderboard."""
    options_type: ClassVar[type[BenchmarkOptions]]
    outcome_type: ClassVar[Any]
    prompts: ClassVar[tuple[str, ...]] = ()
    """A checkpoint is resumed only while these and the options stay the same."""
    scoring_options: ClassVar[frozenset[str]] = frozenset()
    """Options that change the tables but no outcome, and so leave a checkpoint valid."""
    looks_up_references: ClassVar[bool] = False

    def __init__(self, options: OptionsT) -> None:
        self.options = options

    @abstractmethod
    def load(self, task: str, settings: Settings) -> tuple[str, Sequence[ItemT]]:
        """Return a short name for the data, and its items. The harness applies `limit`."""

    def model_candidates(self, model: Model) -> list[Candidate]:
        """Return the candidates that `benchmark run` makes of one model."""
        temperature = 0 if model.takes_temperature else None
        return [Candidate(kind="model", name=model.name, temperature=temperature)]

    def detector_candidates(self) -> list[Candidate]:
        """Return the candidates of `benchmark evaluate`. With none, it scores saved results."""
        return []

    def work(self, item: ItemT, candidate: Candidate, resources: Resources) -> Outcome:
        """Process one item. UnavailableError fails only this item, and InputError ends the run."""
        raise NotImplementedError("a benchmark defines `work` or `work_on_batch`")

    def work_on_batch(
        self, items: Sequence[ItemT], candidate: Candidate, resources: Resources
    ) -> Iterator[Outcome | Failure]:
        """Yield an outcome or a failure for each item, in order."""
        for item in items:
            try:
                yield self.work(item, candidate, resources)
            except UnavailableError as error:
                yield Failure(str(error))

    def unusable_replies(self, runs: Sequence[BenchmarkRun[Outcome]]) -> Iterator[str]:
        """Yield notes on replies that could not be parsed. They count as failed, and are final."""
        return iter(())

    def is_computation(self, candidate: Candidate) -> bool:
        """Whether the work is CPU-bound, and so should run in processes."""
        return False

    def judge_again(self, outcome: Outcome, detector: str, checker: Checker) -> Outcome:
        """Rescore a saved outcome with another detector. Only for candidates with a `judge`."""
        raise NotImplementedError

    @abstractmethod
    def tables(self, runs: Sequence[BenchmarkRun[Outcome]]) -> list[ScoreTable]:
        """Return the score tables of runs on the same items, task and judge. It does no I/O.

        The runs are oldest first. A candidate may have several, and each gets its own row.
        """


AnyBenchmark = Benchmark[Any, Any, Any]
