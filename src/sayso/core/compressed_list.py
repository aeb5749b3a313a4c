"""A list that keeps its items compressed. As objects, a source's parts take 100 times its size."""

import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Generic, TypeVar, cast

import msgspec

T = TypeVar("T")

_BLOCK = 128
"""Items that are compressed together."""


class CompressedList(Generic[T]):
    """Items of a type that msgspec can encode. Threads may read one together."""

    def __init__(self, kind: type[T], items: Iterable[T] = (), kept_open: int = 2) -> None:
        """`kept_open` is the number of blocks that stay unpacked once an item is asked for."""
        self._kept_open = kept_open
        self._decoder: msgspec.msgpack.Decoder[list[T]] = _decoder_for(cast(Any, kind))
        self._blocks: list[bytes] = []
        self._last: list[T] = []
        self._open: dict[int, list[T]] = {}
        for item in items:
            self.append(item)

    def append(self, item: T) -> None:
        self._last.append(item)
        if len(self._last) == _BLOCK:
            self._blocks.append(zlib.compress(msgspec.msgpack.encode(self._last), 1))
            self._last = []

    def __len__(self) -> int:
        return _BLOCK * len(self._blocks) + len(self._last)

    def __iter__(self) -> Iterator[T]:
        for number in range(len(self._blocks)):
            yield from self._open.get(number) or self._unpacked(number)
        yield from self._last

    def __getitem__(self, index: int) -> T:
        number, at = divmod(range(len(self))[index], _BLOCK)
        if number == len(self._blocks):
            return self._last[at]
        if (block := self._open.get(number)) is None:
            if len(self._open) >= self._kept_open:
                self._open = {}
            block = self._open[number] = self._unpacked(number)
        return block[at]

    def _unpacked(self, number: int) -> list[T]:
        return self._decoder.decode(zlib.decompress(self._blocks[number]))


@cache
def _decoder_for(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(list[kind])
