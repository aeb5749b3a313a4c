"""Processes batches on several threads, and records each outcome as it arrives."""

import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from sayso.benchmarks.checkpoint import Checkpoint
from sayso.benchmarks.records import Failure
from sayso.core.errors import SaysoError, internal_error

Work = Callable[[Sequence[Any]], Iterable[object]]
"""From a batch of items to an outcome or a `Failure` for each."""

_MAX_CONSECUTIVE_FAILURES = 20
"""After this many, the service is assumed to be down."""


class WorkerThreads:
    def __init__(self, work: Work, checkpoint: Checkpoint, show: Callable[[int], None]) -> None:
        self._work = work
        self._checkpoint = checkpoint
        self._show = show
        self._done = itertools.count(1)
        self._stop = threading.Event()
        self._errors: list[Exception] = []
        self._consecutive_failures = 0

    def finish(self, batches: Iterable[Sequence[Any]], count: int) -> None:
        queue = deque(batches)
        # Daemons, so that Ctrl-C does not wait for a slow call.
        threads = [
            threading.Thread(target=self._drain, args=(queue,), daemon=True)
            for _ in range(min(count, len(queue)))
        ]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive():
                    thread.join(1)
                    self._checkpoint.sync_if_due()
        finally:
            self._stop.set()
        if self._errors:
            raise self._errors[0]

    def _drain(self, queue: deque[Sequence[Any]]) -> None:
        while not self._stop.is_set():
            try:
                batch = queue.popleft()
            except IndexError:
                return
            try:
                self._process(batch)
            except Exception as error:
                self._errors.append(error)
                self._stop.set()

    def _process(self, batch: Sequence[Any]) -> None:
        for item, outcome in zip(batch, self._outcomes(batch), strict=True):
            self._checkpoint.record(item.id, outcome)
            self._show(next(self._done))
            is_outage = isinstance(outcome, Failure) and outcome.is_outage
            self._consecutive_failures = self._consecutive_failures + 1 if is_outage else 0
            if self._consecutive_failures >= _MAX_CONSECUTIVE_FAILURES:
                self._stop.set()
            if self._stop.is_set():
                return

    def _outcomes(self, batch: Sequence[Any]) -> Iterator[object]:
        """Yield the outcomes, so that an internal error fails only the item that caused it."""
        done = 0
        try:
            for outcome in self._work(batch):
                done += 1
                yield outcome
        except Exception as error:
            if isinstance(error, SaysoError) or os.environ.get("SAYSO_DEBUG"):
                raise
            if len(batch) == 1:
                yield Failure(internal_error(error))
            else:
                yield from (each for item in batch[done:] for each in self._outcomes([item]))
