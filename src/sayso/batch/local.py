"""Checks groups on threads of this process."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from sayso.batch.groups import BatchLine, GroupResults, cases_in, check_cases, paired
from sayso.core.settings import Settings
from sayso.engine import Checker

_THREADS = 2


class ThreadRunner:
    def __init__(self, settings: Settings, concurrency: int | None) -> None:
        self._concurrency = concurrency or _THREADS
        self._checker = Checker(settings)
        self._pool = ThreadPoolExecutor(self._concurrency)

    def check(self, groups: Iterator[list[BatchLine]]) -> Iterator[GroupResults]:
        """Yield each group with its results, in order."""
        pending: deque[Future[GroupResults]] = deque()
        for group in groups:
            pending.append(self._pool.submit(self._finish, group))
            if len(pending) > self._concurrency:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._checker.close()

    def _finish(self, group: list[BatchLine]) -> GroupResults:
        return paired(group, check_cases(self._checker, cases_in(group)))
