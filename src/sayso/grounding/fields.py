"""Checks a claim against the true, false and null fields of records.

Word overlap cannot: "outdoor seating" is in the source whether it is true, false or null.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain

from msgspec import Struct

from sayso.core.compressed_list import CompressedList
from sayso.grounding.inverted_index import InvertedIndex
from sayso.grounding.records import Field, SourceRecord
from sayso.grounding.words import NEGATIONS, StemmedWord, content_stems, stems_of, words_of

_CLAUSE = re.compile(
    r"[;.()|]|\b(?:but|however|although|though|while|whereas|yet|instead|except)\b"
    r"|(?:,? and|,) "
    r"(?=(?:it|its|they|their|the|there|with|is|are|has|have|does|do|offers|provides)\b)"
    r"|, (?:and )?(?=(?:(?!n?or )\S+ ){1,2}(?:is|are) (?!not|unav))",
    re.IGNORECASE,
)
_DENIALS = NEGATIONS.union(stems_of("lack unavailable absence non rather false disabled"))
_DENIED_AFTER = re.compile(
    r"[\w ,/-]{0,50}?(?: (?:is|are|was|were)(?: not\b|n['’]t| unav)|: +(?:no|not|none|false)\b)",
    re.I,
)


class FieldMention(Struct, frozen=True):
    """A place where a claim affirms or denies a field."""

    field: Field
    start: int
    end: int
    affirmed: bool
    whole: bool
    """The claim gives all of the field's name, or all that sets it apart."""
    described: bool
    """Some text in the records mentions it too, and may support the claim."""

    @property
    def conflicts(self) -> bool:
        return self.field.value is not None and self.field.value != self.affirmed


class BooleanFields:
    """The true, false and null fields, indexed by the ways in which prose names them."""

    def __init__(self, sources: Sequence[CompressedList[SourceRecord]]) -> None:
        self._sources = sources
        self._starts = list(accumulate(map(len, sources), initial=0))
        self._named = InvertedIndex(
            [f"{name} {field.value}" for field, name, _ in _boolean_fields(record)]
            for record in chain(*sources)
        )
        """The records that have a field of some name and value."""

    def mentions(self, text: str, words: Sequence[StemmedWord]) -> list[FieldMention]:
        found: dict[tuple[str, ...], FieldMention] = {}
        stems = {word.stem for word in words}
        for length in (3, 2, 1) if self._named else ():
            for run in zip(*(words[skip:] for skip in range(length)), strict=False):
                for field, whole in self._in_the_row_meant(_joined(w.text for w in run), stems):
                    start, end = run[0].start, run[-1].end
                    affirmed = not _is_denied(text, start, end)
                    described = all(word.stem in self._described for word in run)
                    mention = FieldMention(field, start, end, affirmed, whole, described)
                    found.setdefault(field.path, mention)
        return list(found.values())

    @cached_property
    def _described(self) -> InvertedIndex:
        """The records whose texts hold each stem."""
        return InvertedIndex(map(_stems_in, chain(*self._sources)))

    def _in_the_row_meant(self, name: str, stems: set[str]) -> list[tuple[Field, bool]]:
        """The field in the record that best matches the claim's other words, unless tied."""
        by_value = list(filter(None, (self._named[f"{name} {v}"] for v in (True, False, None))))
        if not by_value:
            return []
        overlaps = array("I", [0]) * self._starts[-1]
        for number in chain.from_iterable(self._described[stem] for stem in stems):
            overlaps[number] += 1
        overlap = overlaps.__getitem__
        best, *others = sorted((max(each, key=overlap) for each in by_value), key=overlap)[::-1]
        if others and overlap(others[0]) == overlap(best):
            return []
        source = bisect_right(self._starts, best) - 1
        record = self._sources[source][best - self._starts[source]]
        return [(field, whole) for field, own, whole in _boolean_fields(record) if own == name][:1]


def _stems_in(record: SourceRecord) -> list[str]:
    texts = (field.value for field in record.fields if isinstance(field.value, str))
    return content_stems(" ".join((record.owner, *texts)))


def _boolean_fields(record: SourceRecord) -> Iterator[tuple[Field, str, bool]]:
    """Each name of each field that holds no text, and whether the name is whole."""
    for field in record.fields:
        if not isinstance(field.value, str):
            others = tuple(other.name for other in record.fields[:50] if other != field)
            yield from ((field, name, whole) for name, whole in _names(field.name, others))


@lru_cache(maxsize=256)
def _names(name: str, others: tuple[str, ...]) -> list[tuple[str, bool]]:
    """`hasOutdoorSeating` is "outdoor seating" and, less surely, "seating"."""
    words = words_of(name)
    shared = {stem for other in others for stem in stems_of(other[:100])[:1]}
    return [
        (
            _joined(word.text for word in words[skip:]),
            all(not word.content or word.stem in shared for word in words[:skip]),
        )
        for skip in range(max(0, len(words) - 3), len(words))
        if words[skip].content
    ]


def _joined(words: Iterable[str]) -> str:
    return "".join(stems_of("".join(words)))


def _is_denied(text: str, start: int, end: int) -> bool:
    cuts = (cut.end() for cut in _CLAUSE.finditer(text, 0, start + 40))
    opening = max((cut for cut in cuts if cut <= start), default=0)
    closing = _CLAUSE.search(text, end)
    before = text[opening:start].lower().replace("not only", "")
    after = text[end : closing.start() if closing else len(text)]
    return not _DENIALS.isdisjoint(stems_of(before)) or bool(_DENIED_AFTER.match(after))
