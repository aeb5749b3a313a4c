"""An index of the sources, which finds the passages that bear on a claim."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush, nlargest
from itertools import pairwise

from sayso.core.grounding import Passage
from sayso.core.text import LINE_END
from sayso.grounding.fields import Flags
from sayso.grounding.language import is_english, shows_english
from sayso.grounding.markdown import cells_of, paragraphs
from sayso.grounding.quantities import Quantity, quantities_of
from sayso.grounding.records import Record, are_documents, records_of, sentences_of
from sayso.grounding.sentences import pieces, sentence_spans
from sayso.grounding.tables import TABLE_RULE, Table, named_cells, tables_of
from sayso.grounding.units import LOOSE_WORDS
from sayso.grounding.words import (
    Word,
    content_stems,
    initials_of,
    readings_of,
    stems_of,
    surroundings,
    words_of,
)

_LONGEST = 420
"""Characters in one unit. Transcripts run on for pages without a full stop."""
_SHORTEST = 30
_SOFT_HYPHEN = "\u00ad"
_CANDIDATES = 24
_WORTH_READING = 0.08
_DRAWN_ON = 620
_PRONOUN = re.compile(r"\W{0,3}(?:he|she|it|they|this|that|these|those|his|her|its|their)\b", re.I)
_LABEL = re.compile(
    r"^\[?(?:passage|document|source|chunk|context) #?\d{1,3}[:\]]:? ?", re.I | re.M
)
"""What a retriever puts before each passage. Its number must not pass for a figure."""
_ACRONYM = re.compile(r"\b(?:[A-Z]\.?){2,6}\b")


class Unit:
    """A sentence of a source, or a row of its records."""

    def __init__(self, source: str, text: str, is_record: bool) -> None:
        self.source = source
        self.text = text
        self.is_record = is_record
        readings = readings_of(text)
        self.stems = [stem for stem, _ in readings]
        self.content = frozenset({stem for stem, is_content in readings if is_content})

    @cached_property
    def words(self) -> list[Word]:
        return words_of(self.text)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.stems))

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities_of(self.text)

    @cached_property
    def loose_values(self) -> list[float]:
        """What its words such as "both" and "half" stand for."""
        found = (LOOSE_WORDS.get(word.text.lower()) for word in self.words)
        return [value for value in found if value is not None]

    @cached_property
    def surroundings(self) -> dict[int, dict[str, float]]:
        """The words around each figure, by where it starts."""
        return {q.start: surroundings(q.start, q.end, self.words) for q in self.quantities}


class Evidence:
    """Sources of any length, given as (name, text). `question` is what the answer replies to."""

    def __init__(self, sources: Iterable[tuple[str, str]], question: str = "") -> None:
        self.question = question
        self.sources = [(name, text.replace(_SOFT_HYPHEN, "")) for name, text in sources]
        self.units: list[Unit] = []
        self.records: list[Record] = []
        self._records_by_source: list[list[Record] | None] = []
        foreign = total = 0
        for name, text in self.sources:
            records = records_of(text)
            self.records += records or ()
            self._records_by_source.append(records)
            total += len(text)
            foreign += len(text) * (is_english(text) is False)
            parts = [part for each in records for part in sentences_of(each)] if records else [text]
            is_record = bool(records and not are_documents(records))
            self.units += (Unit(name, s, is_record) for part in parts for s in _sentences(part))
        self.foreign_share = foreign / max(1, total)
        """How much of the text is in another language than English."""
        self.shows_english = any(shows_english(text) for _, text in self.sources)
        self.places: dict[str, list[int]] = defaultdict(list)
        """The units that hold each stem."""
        for number, unit in enumerate(self.units):
            for stem in unit.content:
                self.places[stem].append(number)
        self.places = dict(self.places)

    @cached_property
    def asked(self) -> frozenset[str]:
        return frozenset(content_stems(self.question))

    @cached_property
    def asked_quantities(self) -> list[Quantity]:
        return quantities_of(self.question)

    @cached_property
    def quantities(self) -> list[Quantity]:
        """Each different figure, once."""
        every = (quantity for unit in self.units for quantity in unit.quantities)
        return list({(each.kind, each.values, each.size): each for each in every}.values())

    @cached_property
    def roots(self) -> frozenset[str]:
        """The starts of long stems, which tie "Germany" to "German"."""
        return frozenset(stem[:length] for stem in self.places for length in (5, 6))

    @cached_property
    def initials(self) -> frozenset[str]:
        return frozenset(short for unit in self.units for short, _ in initials_of(unit.text))

    @cached_property
    def acronyms(self) -> frozenset[str]:
        found = (short for unit in self.units for short in _ACRONYM.findall(unit.text))
        return frozenset(short.replace(".", "") for short in found)

    @cached_property
    def running_text(self) -> str:
        """Every stem in order, for finding quotations."""
        stems = [stem for unit in self.units for stem in unit.stems]
        return " ".join(stems + stems_of(self.question))

    @cached_property
    def flags(self) -> Flags:
        return Flags(self.records)

    @cached_property
    def tables(self) -> list[Table]:
        """Those whose rows have names."""
        sources = zip(self.sources, self._records_by_source, strict=True)
        every = (table for source, records in sources for table in tables_of(*source, records))
        return [table for table in every if table.naming]

    def rarity(self, stem: str) -> float:
        return math.log(1 + (len(self.units) + 1) / (len(self.places.get(stem, ())) + 0.5))

    def closest(self, text: str) -> list[int]:
        """Units in order of use: each next one adds the most that the others left uncovered."""
        readings = readings_of(text)
        content = sorted({stem for stem, is_content in readings if is_content})
        weights = {stem: self.rarity(stem) for stem in content if stem in self.places}
        totals: dict[int, float] = defaultdict(float)
        for stem, weight in weights.items():
            for number in self.places[stem]:
                totals[number] += weight
        pairs = set(pairwise(stem for stem, _ in readings))
        shared, bonus = {}, {}
        for number in nlargest(_CANDIDATES, totals, key=totals.__getitem__):
            unit = self.units[number]
            shared[number] = [stem for stem in weights if stem in unit.content]
            in_order = pairs & unit.pairs
            bonus[number] = 1 + 0.06 * len(in_order) - min(0.3, 0.003 * len(unit.stems))

        def worth(number: int) -> float:
            return bonus[number] * sum(map(weights.__getitem__, shared[number]))

        # Worth only falls, so a unit that heads the queue with its worth unchanged is the best.
        queue = [(-worth(number), rank, number) for rank, number in enumerate(shared)]
        heapify(queue)
        order = []
        while queue:
            before, rank, number = heappop(queue)
            if (now := -worth(number)) != before:
                heappush(queue, (now, rank, number))
                continue
            order.append(number)
            for stem in shared[number]:
                weights[stem] *= 0.2
        return order

    def window(self, text: str, closest: Sequence[int], size: int) -> str:
        """The units that a text draws on, and context up to `size` characters, in source order."""
        chosen = set(self._drawn_on(text, closest))
        size -= sum(len(self.units[number].text) for number in chosen)
        for number in self._context(closest or [0]):
            if 0 <= number < len(self.units) and number not in chosen:
                length = len(self.units[number].text)
                if length <= size or not chosen:
                    chosen.add(number)
                    size -= length
        return " ".join(self.units[number].text for number in sorted(chosen))

    def passage(self, number: int) -> Passage:
        return Passage(source=self.units[number].source, text=self.units[number].text)

    def _drawn_on(self, text: str, closest: Sequence[int]) -> Iterator[int]:
        """The closest unit, and the next ones for as long as they add a fair part of the text."""
        left = {stem for stem in content_stems(text) if stem in self.places}
        enough = _WORTH_READING * math.fsum(map(self.rarity, left))
        room = _DRAWN_ON
        for place, number in enumerate(closest[:4]):
            unit = self.units[number]
            gain = math.fsum(map(self.rarity, left & unit.content))
            if place == 0 or (gain >= enough and len(unit.text) <= room):
                yield number
                left -= unit.content
                room -= len(unit.text)

    def _context(self, closest: Sequence[int]) -> Iterator[int]:
        yield from (n - 1 for n in closest[:1] if self.units and _PRONOUN.match(self.units[n].text))
        yield from closest[:3]
        yield from closest[3:5]
        yield from (number + step for number in closest[:2] for step in (1, -1))
        yield from closest[5:8]
        yield from (number + step for step in (1, -1, 2, -2, 3) for number in closest[:5])
        yield from closest[8:]


def _sentences(text: str) -> Iterator[str]:
    """The sentences of a source. A scrap, such as a heading or "Yes.", joins the next one."""
    held = ""
    for paragraph in _paragraphs(text):
        for span in sentence_spans(paragraph):
            for start, end in pieces(paragraph, *span, _LONGEST):
                held = f"{held} {paragraph[start:end]}".lstrip()
                if len(held.encode(errors="replace")) >= _SHORTEST:
                    yield held
                    held = ""
    if held:
        yield held


def _paragraphs(text: str) -> Iterator[str]:
    text = "\n".join(_with_named_cells(LINE_END.split(_LABEL.sub("", text))))
    lines = [line.span() for line in re.finditer(r"^.*", text, re.MULTILINE)]
    for block in paragraphs(text, lines):
        yield " ".join(text[block.start : block.end].replace("**", "").split())


def _with_named_cells(lines: list[str]) -> Iterator[str]:
    """A row of a Markdown table means little without the names of its columns."""
    columns: tuple[str, ...] = ()
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if "|" not in line:
            columns = ()
            yield line
        elif not columns and "|" in below and TABLE_RULE.fullmatch(below[:200]):
            columns = cells_of(line)
        elif not columns:
            yield line
        elif not TABLE_RULE.fullmatch(line[:200]):
            yield "- " + named_cells(columns, cells_of(line))
