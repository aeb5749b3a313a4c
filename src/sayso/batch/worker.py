"""What runs on a cluster's worker."""

import atexit
import pickle
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from sayso.batch.groups import check_cases
from sayso.batch.portable import Shipment, settings_on_worker
from sayso.core.case import Case
from sayso.core.config import load_settings
from sayso.core.errors import SaysoError
from sayso.engine import Checker

_MAX_WARM = 2
"""Batches with different settings may share a cluster, and each checker holds processes."""

_warm: dict[bytes, Checker] = {}
_in_use: Counter[bytes] = Counter()
_lock = threading.Lock()


def check_shipped(shipment: bytes, cases: bytes) -> bytes | str:
    """The pickled results, or why this worker cannot take part."""
    try:
        with _checker_for(shipment) as checker:
            return pickle.dumps(check_cases(checker, msgspec.json.decode(cases, type=list[Case])))
    except SaysoError as error:
        return str(error)


@contextmanager
def _checker_for(shipment: bytes) -> Iterator[Checker]:
    with _lock:
        checker = _warm.pop(shipment, None) or Checker(
            settings_on_worker(msgspec.json.decode(shipment, type=Shipment), load_settings({}))
        )
        _warm[shipment] = checker  # Now the last in order.
        _in_use[shipment] += 1
        for older in list(_warm)[:-_MAX_WARM]:
            if not _in_use[older]:
                _warm.pop(older).close()
                del _in_use[older]
    try:
        yield checker
    finally:
        with _lock:
            _in_use[shipment] -= 1


@atexit.register
def _close_all() -> None:
    for checker in list(_warm.values()):
        checker.close()
