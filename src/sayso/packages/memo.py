"""An in-memory cache of look-ups, bounded in size and age."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Memo(Generic[T]):
    """Threads that want the same key share one computation. Failures are not remembered."""

    def __init__(self, size: int, seconds: float = 24 * 3600) -> None:
        self._size = size
        self._seconds = seconds
        self._entries: OrderedDict[Hashable, tuple[float, T]] = OrderedDict()
        self._turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(
        self, key: Hashable, compute: Callable[[], T], usable: Callable[[T], bool] | None = None
    ) -> T:
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        with turn:
            entry = self._entries.get(key)
            if not entry or entry[0] < time.time() or (usable and not usable(entry[1])):
                entry = (time.time() + self._seconds, compute())
            with self._lock:
                self._entries[key] = entry
                self._entries.move_to_end(key)
                if len(self._entries) > self._size:
                    self._entries.popitem(last=False)
            return entry[1]
