"""What the tasks of one guard share."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sayso.agents.markers import Spelling
from sayso.core.config import load_settings
from sayso.core.errors import UnavailableError
from sayso.core.extras import install_command, is_installed
from sayso.guard.alerts import Alert
from sayso.guard.duplicates import first_occurrences
from sayso.guard.ledger import Ledger

if TYPE_CHECKING:
    from sayso.models.embeddings import Embedder

_HEAVY_DUPLICATION = 0.3


class GuardContext:
    def __init__(
        self,
        ledger: Ledger,
        spelling: Spelling,
        on_alert: Callable[[Alert], object] | None,
        embeddings: bool,
    ) -> None:
        self.ledger = ledger
        self.spelling = spelling
        self._on_alert = on_alert
        self._may_load = embeddings
        self._embedder: Embedder | None = None
        self._loading = threading.RLock()

    def alert(self, alert: Alert) -> None:
        """Raise an alert, and write it to the ledger unless the ledger is broken."""
        if alert.kind != "chain":
            data = {"kind": alert.kind, "level": alert.level, "message": alert.message}
            self.ledger.append(alert.task, "alert", data)
        if self._on_alert:
            self._on_alert(alert)
        else:
            logging.getLogger("sayso.guard").warning("%s: %s", alert.kind, alert.message)

    def embedder(self) -> "Embedder | None":
        with self._loading:
            if self._may_load:
                self._may_load = False
                try:
                    self._embedder = _load()
                except UnavailableError as error:
                    message = f"drift and duplicates are judged by wording alone: {error}"
                    self.alert(Alert("degraded", "medium", message))
            return self._embedder

    def first_occurrences(self, statements: Sequence[str], task: int | None = None) -> list[int]:
        firsts = first_occurrences(statements, self.embedder() if statements[1:] else None)
        repeats = len(firsts) - len(set(firsts))
        if repeats > 1 and repeats > _HEAVY_DUPLICATION * len(firsts):
            message = f"{repeats} of {len(firsts)} statements repeat another"
            self.alert(Alert("duplication", "medium", message, task))
        return firsts


def _load() -> "Embedder":
    if not is_installed("models"):
        raise UnavailableError(f"the embedding model needs `{install_command('models')}`")
    from sayso.models import embeddings

    return embeddings.load(offline=load_settings({}).offline)
