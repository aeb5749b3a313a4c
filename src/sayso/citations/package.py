"""The evidence package: the sources of a case, as records that a citation can be found in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import msgspec
from msgspec.structs import replace

from sayso.citations.authors import same_person
from sayso.citations.comparison import is_another_work
from sayso.citations.formats import read_bibliography
from sayso.citations.formats.fields import record_from
from sayso.citations.identifiers import Identifier, find_ids
from sayso.citations.links import page_of
from sayso.citations.normalise import folded
from sayso.citations.prefilter import format_of
from sayso.citations.record import WorkRecord
from sayso.citations.reference import Reference
from sayso.citations.titles import closest_titles, gives_title
from sayso.core.case import Source, is_described
from sayso.core.text import encodable
from sayso.grounding.unread_sources import hides_text
from sayso.grounding.words import content_stems

ORIGIN = "the evidence"

_FILE_NAME = re.compile(r"[/\\]|\.[A-Za-z]{2,8}(?:, page \d+)?$")


class EvidencePackage:
    def __init__(self, sources: Sequence[str | Source]) -> None:
        self.records: list[WorkRecord] = []
        self.works: list[WorkRecord] = []
        """The records that describe a publication. The others are passages and documents."""
        self.documents: list[Source] = []
        """The sources as the grounding check should read them."""
        self.is_partial = any(map(hides_text, sources))
        """Some of it was not read, and may hold whatever the rest lacks."""
        for number, given in enumerate(sources, start=1):
            self._add(Source(text=given) if isinstance(given, str) else given, number)
        self._by_id: dict[Identifier, list[WorkRecord]] = defaultdict(list)
        self._by_label: dict[str, list[WorkRecord]] = defaultdict(list)
        for each in self.records:
            self._by_label[each.key.strip("[]").lower()].append(each)
            for identifier in each.ids:
                self._by_id[identifier].append(each)
        self._by_label.pop("", None)
        self._number()

    def __contains__(self, record: WorkRecord) -> bool:
        return record.origin == ORIGIN

    @property
    def is_bibliographic(self) -> bool:
        return bool(self.works)

    @property
    def is_all_works(self) -> bool:
        return bool(self.works) and len(self.works) == len(self.records)

    @property
    def is_bare_bibliography(self) -> bool:
        """Whether it only lists works, and was meant to give the text of none."""
        return self.is_all_works and not self.is_partial and not any(w.text for w in self.works)

    def label_of(self, record: WorkRecord) -> str:
        """What an answer writes in brackets to cite it."""
        key = "" if self._is_positional else record.key.strip("[]")
        return key or str(self.records.index(record) + 1)

    def labelled(self, label: str) -> list[WorkRecord]:
        return self._by_label.get(label.lower(), [])

    def may_hide(self, label: str) -> bool:
        """Whether an unknown label may be that of a record which was not read."""
        is_labelled = self.is_bibliographic if label.startswith("@") else bool(self.numbers)
        return self.is_partial and is_labelled

    def identified(self, identifier: Identifier) -> list[WorkRecord]:
        return self._by_id.get(identifier, [])

    def at(self, url: str) -> list[WorkRecord]:
        return self._by_page.get(page_of(url), []) if url else []

    def titled(self, reference: Reference) -> list[WorkRecord]:
        asked = reference.wording or reference.claimed.title
        close = (self._titled[at] for at in closest_titles(asked, self._titles))
        return [each for each in close if gives_title(reference, each)]

    def holding(self, work: WorkRecord) -> list[WorkRecord]:
        """The sources that are this work, which was cited in some other way."""
        by_id = [each for identifier in work.ids for each in self.identified(identifier)]
        asked = Reference(span=(0, 0), claimed=work)
        fitting = [each for each in by_id if not is_another_work(asked, each)]
        return list(dict.fromkeys(fitting)) or self.titled(asked)

    def searched_for(self, query: str) -> list[WorkRecord]:
        """The one work that has nearly all the words of a search."""
        wanted = set(content_stems(query))
        found = [
            each
            for each in self.works
            if len(wanted & set(content_stems(f"{each} {each.key}"))) >= max(2, 0.75 * len(wanted))
        ]
        return found if len(found) == 1 else []

    def written_by(self, claimed: WorkRecord, any_year: bool) -> list[WorkRecord]:
        author, year = claimed.authors[0], claimed.years[0]
        theirs = [w for w in self.works if w.authors and same_person(author, w.authors[0])]
        gaps = {w: min((abs(year - y) for y in w.years), default=0) for w in theirs}
        for leeway in (0, 1):
            if dated := [work for work in theirs if gaps[work] <= leeway]:
                return dated
        return theirs if any_year and len(theirs) == 1 else []

    def could_hold(self, claimed: WorkRecord) -> bool:
        """Whether the work can be searched for here: a DOI cannot be found among PMIDs."""
        schemes = {identifier.scheme for identifier in self._by_id}
        if any(identifier.scheme in schemes for identifier in claimed.ids):
            return True
        if claimed.titles:
            return any(each.titles for each in self.works)
        return bool(claimed.authors and not claimed.ids) and any(w.authors for w in self.works)

    def refers_to(self, claimed: WorkRecord) -> bool:
        """Whether the text of some source names this work, as an article's own references do."""
        title = folded(claimed.title)
        return (
            any(identifier in self._ids_in_text for identifier in claimed.ids)
            or (title.count(" ") >= 3 and title in self._folded_text)
            or (bool(claimed.url) and self.holds_text(claimed.url.partition("://")[2]))
        )

    def holds_text(self, written: str) -> bool:
        return bool(written) and any(written in each.text for each in self.records)

    def mentions_passage(self, label: str) -> bool:
        """Whether a source contains a passage that a retriever gave this number."""
        number = re.escape(label.lstrip("^"))
        heading = rf"(?:passage|document|doc|source|chunk|context|id)\W{{0,4}}{number}\b"
        pattern = re.compile(rf"{heading}|\[{number}\]|^\W?{number}[.):]\s", re.I | re.M)
        return any(pattern.search(each.text) for each in self.records if each not in self._works)

    def _add(self, source: Source, number: int) -> None:
        text = source.text or ""
        name = f"source {number}" if source.id is None else str(source.id)
        entries = [] if is_described(source) else read_bibliography(text, name)
        records = [replace(entry.record, origin=ORIGIN) for entry in entries]
        if not records:
            fields = {**msgspec.structs.asdict(source), "text": None}
            text = encodable(text)
            records = [replace(record_from(fields, ORIGIN), text=text)]
        self.records += records
        self.works += records if entries or is_described(source) else []
        # The grounding check reads tables for itself, with the columns that a record leaves out.
        if entries and format_of(text) not in ("json", "csv"):
            self.documents += map(_document, records)
            self.documents += [replace(source, text=None)] if source.read_error else []
        else:
            self.documents.append(source)

    def _number(self) -> None:
        """Number the sources by their own numeric ids, or else by position."""
        own = [label for label in self._by_label if re.fullmatch(r"\d{1,3}", label)]
        # The order of files on a command line, or of a PDF's pages, says nothing about markers.
        is_ordered = self.is_all_works or not any(_FILE_NAME.search(r.key) for r in self.records)
        self._is_positional = is_ordered and not own
        if self._is_positional:
            own = [str(number) for number in range(1, len(self.records) + 1)]
            self._by_label.update(zip(own, ([each] for each in self.records), strict=True))
        self.numbers = own

    @cached_property
    def _works(self) -> set[WorkRecord]:
        return set(self.works)

    @cached_property
    def _by_page(self) -> dict[str, list[WorkRecord]]:
        pages = defaultdict(list)
        for each in self.records:
            pages[page_of(each.url or each.key)].append(each)
        return pages

    @cached_property
    def _titled(self) -> list[WorkRecord]:
        return [each for each in self.records for _ in each.titles]

    @cached_property
    def _titles(self) -> list[str]:
        return [folded(title) for each in self.records for title in each.titles]

    @cached_property
    def _ids_in_text(self) -> set[Identifier]:
        return {found.id for each in self.records for found in find_ids(each.text)}

    @cached_property
    def _folded_text(self) -> str:
        # Past the cache, which is for short texts.
        return " ".join(folded.__wrapped__(each.text) for each in self.records)


def _document(record: WorkRecord) -> Source:
    return Source(
        title=record.title or None,
        text=record.text,
        authors=[str(author) for author in record.authors[:10]],
        year=next(iter(record.years), None),
        venue=next(iter(record.venues), None),
    )
