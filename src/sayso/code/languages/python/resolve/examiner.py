"""Holds what the look-ups keep between programs, and runs them on one."""

import threading

from sayso.code.languages.python.analysis import Analysis
from sayso.code.languages.python.dependencies.environment import Environment
from sayso.code.languages.python.inference.search_path import SearchPath
from sayso.code.languages.python.inference.semantic_model import SemanticModel
from sayso.code.languages.python.parse.usage import Usage
from sayso.code.languages.python.project.unit import Unit
from sayso.code.languages.python.resolve.api_calls import apis_called
from sayso.code.languages.python.resolve.context import LookupContext
from sayso.code.languages.python.resolve.lookup import look_up
from sayso.code.languages.python.resolve.other_releases import ReleaseHistory
from sayso.code.languages.python.resolve.type_errors import look_up_types
from sayso.code.languages.python.ty.server import TyResult
from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError
from sayso.core.settings import Settings
from sayso.packages.pypi.index import Index

_WORLDS_KEPT = 12


class Examiner:
    def __init__(self, index: Index, store: Cache, settings: Settings) -> None:
        self._settings = settings
        self._store = store
        self._history = ReleaseHistory(index, store)
        self._worlds: dict[tuple[object, ...], SearchPath] = {}
        self._lock = threading.Lock()

    def worlds(self, environments: list[Environment], project: Unit | None) -> list[SearchPath]:
        """One for each. A project's programs share a world that holds its own modules too."""
        if project:
            return [SearchPath(environments[0], self._store, project)] * len(environments)
        return list(map(self._shared_world, environments))

    def examine(
        self, analysis: Analysis, usage: Usage, world: SearchPath, inference: TyResult
    ) -> None:
        inquiry = LookupContext(
            SemanticModel(usage, world, inference), self._history, analysis.unread_imports
        )
        try:
            look_up(inquiry, analysis.unit, analysis.prompt)
            look_up_types(inquiry, self._settings)
            analysis.apis += apis_called(inquiry.model)
            analysis.claims += inquiry.claims.values()
        except UnavailableError as error:
            analysis.give_up(usage, error)
        except RecursionError:
            analysis.give_up(usage, UnavailableError("its expressions or classes nest too deeply"))
        analysis.facts += inquiry.facts
        analysis.unchecked += inquiry.unchecked

    def _shared_world(self, environment: Environment) -> SearchPath:
        with self._lock:
            world = self._worlds.pop(environment.key, None) or SearchPath(environment, self._store)
            self._worlds[environment.key] = world
            if len(self._worlds) > _WORLDS_KEPT:
                del self._worlds[next(iter(self._worlds))]
            return world
