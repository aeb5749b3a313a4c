"""Spreads CPU-bound work over several processes."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from sayso.benchmarks.interface import AnyBenchmark, Resources
from sayso.benchmarks.records import Candidate
from sayso.benchmarks.workers import Work
from sayso.core.settings import Settings
from sayso.engine import Checker

_MIN_ITEMS_PER_PROCESS = 200
"""Fewer are not worth the start-up time."""

Setup = tuple[AnyBenchmark, Candidate, Settings]


def processes_for(items: int, workers: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(workers, cores or 1, items // _MIN_ITEMS_PER_PROCESS))


class ProcessPool:
    """A pool of `count` processes. This one is among them, and does its share through `own`."""

    def __init__(self, own: Work, count: int, setup: Setup) -> None:
        self._own = own
        self._idle: SimpleQueue[Work] = SimpleQueue()
        self._idle.put(own)
        self._children = []
        context = multiprocessing.get_context("spawn")
        for _ in range(count - 1):
            parent_end, child_end = context.Pipe()
            child = context.Process(target=_serve, args=(child_end, setup), daemon=True)
            child.start()
            child_end.close()
            self._children.append(child)
            self._idle.put(partial(self._send, parent_end))

    def work(self, batch: Sequence[Any]) -> list[object]:
        worker = self._idle.get()
        try:
            return list(worker(batch))
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for child in self._children:
            child.kill()
            child.join()

    def _send(self, pipe: Connection, batch: Sequence[Any]) -> list[object]:
        try:
            pipe.send(batch)
            outcomes: list[object] = pipe.recv()
        except (EOFError, OSError):  # The child died. Redo the batch here, so that the error shows.
            return list(self._own(batch))
        return outcomes


def _serve(pipe: Connection, setup: Setup) -> None:
    """Process batches until the pipe closes, so that a child cannot outlive its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000, 20, 20)
    benchmark, candidate, settings = setup
    with Checker(settings) as checker, suppress(Exception):
        resources = Resources(settings, checker, None)
        while True:
            pipe.send(list(benchmark.work_on_batch(pipe.recv(), candidate, resources)))
