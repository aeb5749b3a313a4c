"""Takes units through resolving, inference and look-up, many at a time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec import Struct

from sayso.code.languages.python.analysis import Analysis
from sayso.code.languages.python.dependencies.environment import Environment
from sayso.code.languages.python.dependencies.resolver import Resolver
from sayso.code.languages.python.parse.imports import imports_of
from sayso.code.languages.python.parse.usage import Usage
from sayso.code.languages.python.project.unit import Unit
from sayso.code.languages.python.ty.pool import TyPool
from sayso.code.languages.python.ty.probe import Probe
from sayso.code.languages.python.ty.server import TyResult
from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.core.settings import Settings
from sayso.packages.pypi.index import Index

if TYPE_CHECKING:
    from sayso.code.languages.python.inference.search_path import SearchPath
    from sayso.code.languages.python.resolve.examiner import Examiner

_MAX_RETRIES = 6
"""Enough to single out one program in 64; a ty that always hangs must not hang us for long."""


class _Task(Struct, frozen=True):
    analysis: Analysis
    usage: Usage
    environment: Environment


class Analyst:
    def __init__(self, http: Http, store: Cache, settings: Settings) -> None:
        index = self._index = Index(http, store)
        self._settings = settings
        self._store = store
        self._resolver = Resolver(index, store)
        self._pool = TyPool(settings.analysis_timeout, settings.strict)

    def analyse(self, analyses: Sequence[Analysis]) -> None:
        """Fill in each analysis. Programs that can share a ty process go to it together."""
        alone: dict[tuple[object, ...], list[_Task]] = defaultdict(list)
        for analysis in analyses:
            tasks = self._resolve(analysis)
            if tasks and analysis.unit.modules:
                self._examine(tasks, tasks[0].environment, analysis.unit)
            elif tasks:
                alone[tasks[0].environment.key] += tasks
        for environment, tasks in _sharing(list(alone.values())):
            self._examine(tasks, environment, None)

    def world_of(self, analysis: Analysis) -> "SearchPath":
        """The packages that the unit's program imports, opened without inferring anything."""
        [task] = self._resolve(analysis)
        return self._examiner.worlds(
            [task.environment], analysis.unit if analysis.unit.modules else None
        )[0]

    def close(self) -> None:
        self._pool.close()

    def _resolve(self, analysis: Analysis) -> list[_Task]:
        usages = analysis.usages = [Usage(program) for program in analysis.unit.programs]
        imports = [each for usage in usages for each in imports_of(usage.program, usage.index)]
        own = frozenset[str]().union(*(usage.program.own_modules for usage in usages))
        resolution = self._resolver.resolve(analysis.unit, imports, own)
        analysis.facts += resolution.facts
        analysis.claims += resolution.claims
        analysis.unread_imports = resolution.unread_imports
        analysis.unchecked += resolution.unchecked
        analysis.packages += resolution.packages
        return [_Task(analysis, usage, resolution.environment) for usage in usages]

    def _examine(self, tasks: list[_Task], environment: Environment, project: Unit | None) -> None:
        """When ty fails on a group, one program may be to blame, so each half gets its own try."""
        groups, retries = [tasks], 0 if project else _MAX_RETRIES
        while groups:
            group = groups.pop()
            try:
                worlds, inferences = self._infer(group, environment, project)
            except UnavailableError as error:
                if len(group) > 1 and retries:
                    groups += [group[: len(group) // 2], group[len(group) // 2 :]]
                    retries -= 1
                else:
                    for task in group:
                        task.analysis.give_up(task.usage, error)
                continue
            for task, world, inference in zip(group, worlds, inferences, strict=True):
                if inference:
                    self._examiner.examine(task.analysis, task.usage, world, inference)
                else:
                    task.analysis.give_up(task.usage, UnavailableError("ty failed on it"))

    def _infer(
        self, tasks: list[_Task], environment: Environment, project: Unit | None
    ) -> tuple[list["SearchPath"], list[TyResult | None]]:
        probes = [Probe(task.usage.program, task.usage.receivers_to_infer()) for task in tasks]
        with self._pool.lend(environment, project) as ty:
            inferences = ty.infer(probes, meanwhile=self._load_judges)
            worlds = self._examiner.worlds([task.environment for task in tasks], project)
            # ty's copies of the files that it points to last only as long as it does.
            for world, inference in zip(worlds, inferences, strict=True):
                places = inference.types.values() if inference else ()
                world.read_definitions(places, ty.project.as_posix())
        return worlds, inferences

    @cached_property
    def _examiner(self) -> "Examiner":
        from sayso.code.languages.python.resolve.examiner import Examiner

        return Examiner(self._index, self._store, self._settings)

    def _load_judges(self) -> None:
        """Imports take much of a new process's time, and these can wait until ty is busy."""
        for module in ("sayso.code.languages.python.resolve.examiner", "sayso.code.rules"):
            import_module(module)


def _sharing(groups: list[list[_Task]]) -> list[tuple[Environment, list[_Task]]]:
    shared: list[tuple[Environment, list[_Task]]] = []
    for tasks in groups:
        for index, (environment, others) in enumerate(shared):
            if merged := environment.merged(tasks[0].environment):
                shared[index] = merged, others + tasks
                break
        else:
            shared.append((tasks[0].environment, tasks))
    return shared
