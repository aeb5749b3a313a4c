"""The guard: one ledger, and the tasks that write to it."""

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Self

from sayso.agents.events import ChainBreak
from sayso.core.errors import InputError
from sayso.guard.alerts import Alert
from sayso.guard.context import GuardContext
from sayso.guard.duplicates import with_citations
from sayso.guard.errors import Refused, Stopped
from sayso.guard.ledger import Entry, Ledger
from sayso.guard.scope import Scope
from sayso.guard.task import Task


class Guard:
    """Opens a ledger, or continues one that verifies. Thread-safe.

    With a `key` the chain is signed. `markers` is how evidence markers are spelt. Alerts go to
    `on_alert`, or else to the logger `sayso.guard`. With `embeddings` off no model is loaded.
    """

    def __init__(
        self,
        ledger: str | os.PathLike[str],
        *,
        key: str | bytes | None = None,
        algorithm: Literal["sha256", "sha512"] = "sha256",
        markers: Literal["polish", "english"] = "polish",
        on_alert: Callable[[Alert], object] | None = None,
        embeddings: bool = True,
    ) -> None:
        if markers not in ("polish", "english"):
            raise InputError(f"markers are spelt in `polish` or `english`, not `{markers}`")
        # Space around it is dropped, as it is from the key file of `sayso audit`.
        secret = None if key is None else (key.encode() if isinstance(key, str) else key).strip()
        if secret == b"":
            raise InputError("the key is empty")
        self._ledger = Ledger(Path(ledger), algorithm, secret)
        self._context = GuardContext(self._ledger, markers, on_alert, embeddings)
        self._tasks: list[Task] = []
        self._lock = threading.Lock()
        self._is_open = True
        if self._ledger.breaks:
            self._ledger.close()
            self._refuse(self._ledger.breaks)

    def task(self, objective: str, scope: Scope, *, strict: bool | None = None) -> Task:
        """Begin a task. It is strict by default when its scope can neither write nor run."""
        if not objective.strip():
            raise InputError("a task needs an objective")
        if strict is None:
            strict = not {"write", "run"} & set(scope.operations)
        with self._lock:
            if not self._is_open:
                raise Stopped("the guard is closed")
            self._ledger.last_task += 1
            task = Task(self._context, self._ledger.last_task, objective, scope, strict)
            self._tasks = [*(each for each in self._tasks if each.state != "ended"), task]
        return task

    def result(self, task: int) -> str:
        """An earlier task's report, for reuse. Raises Refused unless the whole chain verifies."""
        entries = self._verified()
        reports = [e for e in entries if e["task"] == task and e["kind"] == "report"]
        if not reports:
            raise Refused(f"task #{task} has no report")
        return str(reports[-1]["data"]["report"])

    def verify(self) -> str | None:
        """The last hash, to keep somewhere safe. Raises Refused where the chain is broken."""
        entries = self._verified()
        return str(entries[-1]["hash"]) if entries else None

    def deduplicate(self, statements: Sequence[str]) -> list[str]:
        """The first of each group that says the same, with the citations of the whole group."""
        if isinstance(statements, str):
            raise InputError("the statements are a list")
        groups: dict[int, list[str]] = {}
        firsts = self._context.first_occurrences(statements)
        for statement, first in zip(statements, firsts, strict=True):
            groups.setdefault(first, []).append(statement)
        return [with_citations(group[0], group) for group in groups.values()]

    def close(self) -> None:
        """End the tasks that are still open, and release the ledger."""
        with self._lock:
            self._is_open = False
            for task in self._tasks:
                task.__exit__(None)
            self._ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _verified(self) -> list[Entry]:
        entries, breaks = self._ledger.verified()
        if breaks:
            self._refuse(breaks)
        return entries

    def _refuse(self, breaks: list[ChainBreak]) -> None:
        message = f"{self._ledger.path} is broken at line {breaks[0].line}: {breaks[0].cause}"
        self._context.alert(Alert("chain", "critical", message))
        raise Refused(message)
