"""A compact inverted index: a few bytes for each word and each occurrence."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

_MAX_ITEMS = 1 << 16
"""In one segment, so that an item's number fits in two bytes."""
_MAX_WORDS = 1 << 13
"""In one segment, which is a dictionary of lists until it is full."""
_MAX_OCCURRENCES = 1 << 17
_REMEMBERED = 1024


class InvertedIndex:
    """Maps each word to the numbers of the items that contain it. Thread-safe."""

    def __init__(self, items: Iterable[Iterable[str]]) -> None:
        self._segments: list[_Segment] = []
        self._found: dict[str, Sequence[int]] = {}
        holders: dict[str, list[int]] = defaultdict(list)
        first = occurrences = 0
        for number, words in enumerate(items):
            is_full = len(holders) > _MAX_WORDS or occurrences > _MAX_OCCURRENCES
            if is_full or number - first == _MAX_ITEMS:
                self._segments += [_Segment(holders, first)] if holders else []
                holders, first, occurrences = defaultdict(list), number, 0
            within, distinct = number - first, set(words)
            occurrences += len(distinct)
            for word in distinct:
                holders[word].append(within)
        self._segments += [_Segment(holders, first)] if holders else []

    def __bool__(self) -> bool:
        return bool(self._segments)

    def __contains__(self, word: str) -> bool:
        return bool(self[word])

    def __getitem__(self, word: str) -> Sequence[int]:
        """The numbers of the items that hold the word, in order."""
        if (numbers := self._found.get(word)) is None:
            if len(self._found) >= _REMEMBERED:
                self._found = {}
            every = chain.from_iterable(segment.holders(word) for segment in self._segments)
            numbers = self._found[word] = array("I", every)
        return numbers

    def has_prefix(self, prefix: str) -> bool:
        return any(each.first_from(prefix)[1].startswith(prefix) for each in self._segments)


class _Segment:
    """The sorted words of a run of items as one string, and their holders as one array."""

    def __init__(self, holders: dict[str, list[int]], first: int) -> None:
        words = sorted(holders)
        lists = list(map(holders.__getitem__, words))
        self._first = first
        self._words = "".join(words)
        self._word_edges = array("I", accumulate(map(len, words), initial=0))
        self._holders = array("H", chain.from_iterable(lists))
        self._holder_edges = array("I", accumulate(map(len, lists), initial=0))

    def first_from(self, word: str) -> tuple[int, str]:
        """The place and text of the first word that does not sort before it, or else the last."""
        at = bisect_left(range(len(self._word_edges) - 2), word, key=self._word)
        return at, self._word(at)

    def holders(self, word: str) -> Iterable[int]:
        at, found = self.first_from(word)
        if found != word:
            return ()
        within = self._holders[self._holder_edges[at] : self._holder_edges[at + 1]]
        return map(self._first.__add__, within)

    def _word(self, at: int) -> str:
        return self._words[self._word_edges[at] : self._word_edges[at + 1]]
