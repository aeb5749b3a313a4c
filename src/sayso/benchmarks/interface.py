"""What a benchmark is: items, the work for one of them, and the scores of saved outcomes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from sayso.benchmarks.options import Options
from sayso.benchmarks.records import Entrant, Failure, Outcome, Run
from sayso.benchmarks.tables import Table
from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.settings import Settings
from sayso.engine import Checker
from sayso.llm.interface import Model


class HasId(Protocol):
    @property
    def id(self) -> str: ...


Chosen = TypeVar("Chosen", bound=Options)
Item = TypeVar("Item", bound=HasId)


class Tools(NamedTuple):
    """What the work on an item may use. All the workers share it."""

    settings: Settings
    cache: Cache
    checker: Checker
    model_if_any: Model | None

    @property
    def model(self) -> Model:
        """Its replies are kept until the run ends, so a resumed item pays for no call twice."""
        assert self.model_if_any, "only a model's run has a model"
        return self.model_if_any


class Benchmark(ABC, Generic[Chosen, Item, Outcome]):
    """Items and outcomes are msgspec Structs. `work` is called from several threads at once."""

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    """One sentence, for the leaderboard."""
    options_type: ClassVar[type[Options]]
    outcome_type: ClassVar[Any]
    prompts: ClassVar[tuple[str, ...]] = ()
    """A checkpoint is resumed only while these and the options stay the same."""
    scoring_options: ClassVar[frozenset[str]] = frozenset()
    """Options that change the tables but no outcome, and so leave a checkpoint valid."""
    looks_up_references: ClassVar[bool] = False

    def __init__(self, options: Chosen) -> None:
        self.options = options

    @abstractmethod
    def load(self, task: str, settings: Settings) -> tuple[str, Sequence[Item]]:
        """A short name for the data, and its items. The harness applies `limit`."""

    def model_entrants(self, model: Model) -> list[Entrant]:
        """The runs that `benchmark run` makes of one model."""
        temperature = 0 if model.takes_temperature else None
        return [Entrant(kind="model", name=model.name, temperature=temperature)]

    def detector_entrants(self) -> list[Entrant]:
        """The runs of `benchmark evaluate`. With none, it scores the saved results."""
        return []

    @abstractmethod
    def work(self, item: Item, entrant: Entrant, tools: Tools) -> Outcome:
        """UnavailableError fails this item alone. InputError ends the run."""

    def work_on_batch(
        self, items: Sequence[Item], entrant: Entrant, tools: Tools
    ) -> Iterator[Outcome | Failure]:
        """One for each item, in order. Each is recorded as soon as it is yielded."""
        for item in items:
            try:
                yield self.work(item, entrant, tools)
            except UnavailableError as error:
                yield Failure(str(error))

    def unusable_replies(self, runs: Sequence[Run[Outcome]]) -> Iterator[str]:
        """Notes on replies that came but count as failed. They are not asked for again."""
        return iter(())

    def is_computation(self, entrant: Entrant) -> bool:
        """Whether the work only keeps Python busy, so that processes beat threads."""
        return False

    def judge_again(self, outcome: Outcome, detector: str, checker: Checker) -> Outcome:
        """A saved outcome as another detector sees it. Asked only of entrants with a `judge`."""
        raise NotImplementedError

    @abstractmethod
    def tables(self, runs: Sequence[Run[Outcome]]) -> list[Table]:
        """The scores of runs on the same items, task and judge, oldest first. It does no I/O.

        An entrant may have several runs. Give each run its own row.
        """
