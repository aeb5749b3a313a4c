"""Checks groups on the workers of a Dask scheduler."""

import logging
import pickle
import platform
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

import msgspec
from distributed import Client, Future, KilledWorker

from sayso.batch.groups import BatchLine, GroupResults, LineResult, cases_in, failed, paired
from sayso.batch.worker_settings import settings_to_send
from sayso.core.case import Case
from sayso.core.errors import InputError, UnavailableError
from sayso.core.settings import Settings
from sayso.core.version import __version__
from sayso.engine import Checker

_GROUPS_PER_THREAD = 2
_MAX_WORKER_DEATHS = 2
"""For each case. A single death may be chance."""
_CLOSE_SECONDS = 2


@dataclass
class _Job:
    group: Sequence[BatchLine]
    future: Future | None
    results: list[LineResult] | None = None
    deaths: int = 0


class ClusterRunner:
    def __init__(self, address: str, settings: Settings, concurrency: int | None) -> None:
        Checker(settings).close()  # Report bad settings here, and not on the workers.
        self._address, self._concurrency = address, concurrency
        self._timeout = settings.network_timeout
        self._sent_settings = msgspec.json.encode(settings_to_send(settings))
        self._task = _task()
        self._client = _connect(address, self._timeout)
        try:
            with self._scheduler_errors():
                self._verify_workers()
        except BaseException:
            self.close()
            raise

    def check(self, groups: Iterator[list[BatchLine]]) -> Iterator[GroupResults]:
        """Yield each group with its results, in order."""
        pending: deque[_Job] = deque()
        with self._scheduler_errors():
            max_pending = self._max_pending()
            for group in groups:
                pending.append(self._submit(group))
                while len(pending) >= max_pending:
                    yield self._finish_first(pending)
                    max_pending = self._max_pending()
            while pending:
                yield self._finish_first(pending)

    def close(self) -> None:
        with suppress(OSError, CancelledError):
            self._client.close(timeout=_CLOSE_SECONDS)

    def _verify_workers(self) -> None:
        """Warm up each worker, and reject an unusable one before any output is written."""
        self._await_a_worker()
        placements: list[dict[str, Any]] = [
            {"workers": [each], "allow_other_workers": True} for each in self._threads()
        ]
        try:
            # Pickled functions crash other Python versions, so use one from the standard library.
            local = platform.python_version_tuple()[:2]
            ask = platform.python_version_tuple
            futures = [self._client.submit(ask, pure=False, **each) for each in placements]
            for placement, future in zip(placements, futures, strict=True):
                if (remote := tuple(self._wait(future)[:2])) != local:
                    raise InputError(
                        f"the worker at {placement['workers'][0]} cannot be used: it has Python "
                        f"{'.'.join(remote)}, and this is {'.'.join(local)}"
                    )
        except KilledWorker as error:
            raise UnavailableError(f"the workers of {self._address} keep dying") from error
        for job in [self._submit([], **placement) for placement in placements]:
            self._collect(job)

    def _max_pending(self) -> int:
        """Return how many groups may be in flight. It changes as workers come and go."""
        return self._concurrency or _GROUPS_PER_THREAD * max(1, sum(self._threads().values()))

    def _threads(self) -> dict[str, int]:
        """Return the number of threads of each worker."""
        threads: dict[str, int] = self._client.nthreads(callback_timeout=self._timeout)
        return threads

    def _await_a_worker(self) -> None:
        """Wait for a running worker. A paused one does not count, as it may never resume."""
        self._threads()  # Unlike `wait_for_workers`, this times out on a frozen scheduler.
        try:
            self._client.wait_for_workers(1, timeout=self._timeout)
        except TimeoutError as error:
            raise UnavailableError(
                f"the scheduler at {self._address} has had no running workers for "
                f"{self._timeout:g} s; start one with `dask worker {self._address}`"
            ) from error

    def _submit(self, group: Sequence[BatchLine], **placement: Any) -> _Job:
        cases = msgspec.json.encode(cases_in(group))
        arguments = __version__, self._sent_settings, cases
        return _Job(group, self._client.submit(self._task, *arguments, pure=False, **placement))

    def _finish_first(self, pending: deque[_Job]) -> GroupResults:
        job = self._collect(pending.popleft())
        if job.results is not None:
            return paired(job.group, job.results)
        # Dask blames every task on a worker that died, so retry each case by itself.
        for other in pending:
            self._collect(other)
        return paired(job.group, [self._check_alone(case) for case in cases_in(job.group)])

    def _check_alone(self, case: Case) -> LineResult:
        deaths = 0
        while deaths < _MAX_WORKER_DEATHS:
            job = self._collect(self._submit([case]))
            if job.results is not None:
                return job.results[0]
            deaths += job.deaths
        return failed(case, f"{deaths} workers died while checking this case; see their logs")

    def _collect(self, job: _Job) -> _Job:
        """Fetch the job's results, so that they survive the loss of its worker."""
        if job.future is None:
            return job
        try:
            worker, answer = self._wait(job.future)
        except KilledWorker as error:
            job.deaths = error.allowed_failures + 1
        else:
            if isinstance(answer, str):
                raise InputError(f"the worker at {worker} cannot be used: {answer}")
            job.results = pickle.loads(answer)
        job.future = None
        return job

    def _wait(self, future: Future) -> Any:
        """Wait for the result for as long as the scheduler has a worker."""
        while True:
            try:
                return future.result(timeout=self._timeout)
            except TimeoutError:
                if future.status == "error":
                    raise
                self._await_a_worker()

    @contextmanager
    def _scheduler_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A client that has lost its scheduler raises errors of many kinds.
            is_broken = isinstance(error, OSError | CancelledError)
            is_lost = is_broken or self._client.status != "running"
            if is_lost and not isinstance(error, InputError | UnavailableError):
                raise UnavailableError(f"lost the scheduler at {self._address}") from error
            raise


def _connect(address: str, timeout: float) -> Client:
    # Given no address, or one in this process, Dask starts a cluster and probes the network.
    scheme, _, place = address.rpartition("://")
    host, _, port = place.rpartition(":")
    if scheme == "inproc" or not host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"`{address}` is not a scheduler's address, such as tcp://127.0.0.1:8786")
    # Dask logs tracebacks for what is either handled here or reported in one line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module=r"distributed\b")
    outcome: SimpleQueue[Client | Exception] = SimpleQueue()

    def attempt() -> None:
        try:
            outcome.put(Client(address, timeout=timeout, set_as_default=False, name="sayso"))
        except Exception as error:
            outcome.put(error)

    # Dask's own time-out leaves out the handshake, which another kind of server never answers.
    threading.Thread(target=attempt, daemon=True).start()
    with suppress(Empty):
        client = outcome.get(timeout=timeout)
        if not isinstance(client, Exception):
            return client
        if not isinstance(client, OSError):
            raise InputError(f"cannot use {address} as a Dask scheduler: {client!r}") from client
    raise UnavailableError(f"no Dask scheduler answered at {address} within {timeout:g} s")


def _task() -> Callable[[str, bytes, bytes], tuple[str, bytes | str]]:
    """Return the function that workers run.

    A nested function is pickled by value, so the scheduler needs no sayso, and a worker without it
    can say so. It must use no name from this module.
    """

    def sayso_check(version: str, sent_settings: bytes, cases: bytes) -> tuple[str, bytes | str]:
        from distributed import get_worker

        address = get_worker().address
        try:
            from sayso.core.version import __version__ as found

            if found != version:
                return address, f"it has sayso {found}, and this is {version}"
            from sayso.batch.worker import check_on_worker
        except ImportError as error:
            return address, f"it needs sayso {version} installed ({error})"
        return address, check_on_worker(sent_settings, cases)

    return sayso_check
