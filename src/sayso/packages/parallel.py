"""Runs slow look-ups in parallel."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sayso.core.errors import UnavailableError

K = TypeVar("K")
T = TypeVar("T")


def attempt_all(
    fetch: Callable[[K], T], keys: Iterable[K], workers: int = 8
) -> dict[K, T | UnavailableError]:
    """Each key's result, or the outage that prevented it, in the order of the keys."""

    def attempt(key: K) -> T | UnavailableError:
        try:
            return fetch(key)
        except UnavailableError as error:
            return error

    return map_all(attempt, keys, workers)


def map_all(work: Callable[[K], T], keys: Iterable[K], workers: int = 8) -> dict[K, T]:
    distinct = list(dict.fromkeys(keys))
    if len(distinct) < 2:
        return {key: work(key) for key in distinct}
    pool = ThreadPoolExecutor(workers)
    try:
        return dict(zip(distinct, pool.map(work, distinct), strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for the queue.
