"""Runs checks on a few threads, behind a bounded queue."""

import threading
from collections import deque
from concurrent.futures import Future
from math import ceil
from typing import NamedTuple

from sayso.batch.groups import check_each
from sayso.core.case import Case
from sayso.core.errors import SaysoError
from sayso.core.limits import MEGABYTE
from sayso.core.report import Report
from sayso.core.settings import Settings
from sayso.server.conversation.partial_code import PartialCodeChecker

_MAX_GROUP_SIZE = 16
_MAX_WAITING_CHARACTERS = 128 * MEGABYTE


class BusyError(SaysoError):
    """The queue is full."""

    def __init__(self) -> None:
        super().__init__("too many checks are waiting")


class _Job(NamedTuple):
    case: Case
    size: int
    result: Future[Report]


class CheckQueue:
    """Two bounded queues of checks. Urgent ones, which a client waits for, go first."""

    def __init__(self, settings: Settings) -> None:
        self._checker = PartialCodeChecker(settings)
        self._limits = settings.server
        # A run takes seconds, which the rest of its group would have to wait for.
        self._max_group_size = 1 if settings.run else _MAX_GROUP_SIZE
        self._queues: dict[bool, deque[_Job]] = {True: deque(), False: deque()}
        self._size = self._running = 0
        self._is_stopped = False
        self._changed = threading.Condition()
        for _ in range(self._limits.workers):
            threading.Thread(target=self._work, name="check", daemon=True).start()

    @property
    def waiting(self) -> int:
        return sum(map(len, self._queues.values()))

    def capacity(self, urgent: bool) -> int:
        return self._limits.queue - len(self._queues[urgent])

    def submit(self, case: Case, urgent: bool, admitted: bool = False) -> Future[Report]:
        """Queue a check. Raises BusyError if the queue is full and the call was not `admitted`."""
        job = _Job(case, _size_of(case), Future())
        with self._changed:
            is_full = self.capacity(urgent) <= 0 or self._size > _MAX_WAITING_CHARACTERS
            if is_full and not admitted:
                raise BusyError
            self._size += job.size
            self._queues[urgent].append(job)
            self._changed.notify_all()
        return job.result

    def stop(self, timeout: float) -> None:
        """Wait up to `timeout` for the queued checks. The rest get no result."""
        with self._changed:
            self._changed.wait_for(lambda: not self.waiting and not self._running, timeout)
            self._is_stopped = True
            self._changed.notify_all()
        self._checker.close()

    def _work(self) -> None:
        while jobs := self._take():
            wanted = [job for job in jobs if job.result.set_running_or_notify_cancel()]
            results: list[Report | Exception]
            try:
                results = [*check_each(self._checker, [job.case for job in wanted])]
            except Exception as error:
                results = [error] * len(wanted)
            for job, result in zip(wanted, results, strict=True):
                if self._is_stopped:
                    return  # Stopping interrupted the check, so its result is not valid.
                if isinstance(result, Report):
                    job.result.set_result(result)
                else:
                    job.result.set_exception(result)
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def _take(self) -> list[_Job]:
        """Take the next jobs. A backlog is taken in groups, which are faster to check."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._queues[True] or self._can_start_background() or self._is_stopped
            )
            if self._is_stopped:
                return []
            queue = self._queues[True] or self._queues[False]
            count = min(self._max_group_size, ceil(len(queue) / self._limits.workers))
            jobs = [queue.popleft() for _ in range(count)]
            self._size -= sum(job.size for job in jobs)
            self._running += 1
            return jobs

    def _can_start_background(self) -> bool:
        """Whether a background check may start. They get half the threads, to spare the proxy."""
        return bool(self._queues[False]) and self._running < ceil(self._limits.workers / 2)


def _size_of(case: Case) -> int:
    sources = (each if isinstance(each, str) else each.text for each in case.sources or ())
    texts = (case.response, case.prompt, case.transcript, *case.files.values(), *sources)
    return sum(len(text) for text in (*texts, *case.context.values()) if text)
