"""What runs on a cluster's worker."""

import atexit
import pickle
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from sayso.batch.groups import check_cases
from sayso.batch.worker_settings import SentSettings, settings_on_worker
from sayso.core.case import Case
from sayso.core.config import load_settings
from sayso.core.errors import SaysoError
from sayso.engine import Checker

_MAX_CHECKERS = 2
"""Batches with different settings may share a cluster, and each checker holds processes."""

_checkers: dict[bytes, Checker] = {}
_in_use: Counter[bytes] = Counter()
_lock = threading.Lock()


def check_on_worker(sent_settings: bytes, cases: bytes) -> bytes | str:
    """Return the pickled results, or the reason why this worker cannot be used."""
    try:
        with _checker_for(sent_settings) as checker:
            return pickle.dumps(check_cases(checker, msgspec.json.decode(cases, type=list[Case])))
    except SaysoError as error:
        return str(error)


@contextmanager
def _checker_for(sent_settings: bytes) -> Iterator[Checker]:
    with _lock:
        if not (checker := _checkers.pop(sent_settings, None)):
            sent = msgspec.json.decode(sent_settings, type=SentSettings)
            checker = Checker(settings_on_worker(sent, load_settings({})))
        _checkers[sent_settings] = checker  # Now the most recently used.
        _in_use[sent_settings] += 1
        for older in list(_checkers)[:-_MAX_CHECKERS]:
            if not _in_use[older]:
                _checkers.pop(older).close()
                del _in_use[older]
    try:
        yield checker
    finally:
        with _lock:
            _in_use[sent_settings] -= 1


@atexit.register
def _close_all() -> None:
    for checker in list(_checkers.values()):
        checker.close()
