"""How what a reference says differs from the record of the work."""

from collections.abc import Iterator
from typing import NamedTuple

from sayso.citations.authors import same_person
from sayso.citations.identifiers import Identifier
from sayso.citations.links import page_of
from sayso.citations.normalise import find_term
from sayso.citations.record import WorkRecord
from sayso.citations.reference import Reference
from sayso.citations.titles import gives_title, is_unrelated
from sayso.citations.venues import same_venue

_PREPRINT = ("preprint", "posted content")
_REISSUED = ("book*", "monograph", "report")
_YEARS_TO_PRINT = 4


class Difference(NamedTuple):
    field: str | Identifier
    """`author` (the first), `authors`, `year`, `venue`, or an id that is not the work's."""
    cited: str
    right: str
    """Empty when it is not known."""


def is_another_work(reference: Reference, record: WorkRecord) -> bool:
    """Whether the reference's title rules the record out."""
    title = reference.claimed.title
    if not title or not record.titles or gives_title(reference, record):
        return False
    # A paper and the registration of its trial go by different titles.
    if reference.is_formal and not is_registration(record):
        return True
    return is_unrelated(title, record) and not has_first_author(reference.claimed, record)


def is_registration(record: WorkRecord) -> bool:
    return {identifier.scheme for identifier in record.ids} == {"nct"}


def has_first_author(claimed: WorkRecord, record: WorkRecord) -> bool:
    """Whether the first authors match. A group may be listed before or after the people."""
    people = [author for author in record.authors if not author.is_group]
    firsts = [*record.authors[:1], *people[:1]]
    return any(same_person(ours, theirs) for ours in claimed.authors[:1] for theirs in firsts)


def differing_details(claimed: WorkRecord, record: WorkRecord) -> Iterator[Difference]:
    """The differences in authors, year and venue. A missing field is no difference."""
    if is_registration(record):
        return
    yield from _authors(claimed, record)
    types = " ".join(record.types)
    if claimed.years and record.years and not _same_year(claimed, record, types):
        yield Difference("year", str(claimed.years[0]), str(record.years[0]))
    is_comparable = _can_compare_venues(claimed, record)
    if is_comparable and not any(same_venue(venue, record.venues) for venue in claimed.venues):
        yield Difference("venue", claimed.venues[0], record.venues[0])


def compared_fields(reference: Reference, record: WorkRecord) -> tuple[str, ...]:
    """The fields of the reference that could be compared with the record.

    `description` is loose words in place of a title, and `marker` a label that names a source.
    """
    claimed = reference.claimed
    has_title, has_details = gives_title(reference, record), not is_registration(record)
    is_reissued = find_term(_REISSUED, " ".join(record.types))
    fields = {
        **{each.scheme: True for each in claimed.ids if record.id_of(each.scheme)},
        "url": claimed.url and page_of(claimed.url) == page_of(record.url),
        "title": has_title,
        "description": not has_title and (claimed.title or reference.searches) and record.titles,
        "authors": has_details and _can_compare_authors(claimed, record),
        "year": has_details and claimed.years and record.years and not is_reissued,
        "venue": has_details and _can_compare_venues(claimed, record),
        "marker": reference.label and reference.sources,
    }
    return tuple(name for name, was_compared in fields.items() if was_compared)


def _can_compare_venues(claimed: WorkRecord, record: WorkRecord) -> bool:
    """Whether both have a stable venue, unlike preprints, proceedings and books."""
    others = (*_PREPRINT, *_REISSUED, "proceedings", "dataset")
    return bool(claimed.venues and record.venues) and not find_term(others, " ".join(record.types))


def _can_compare_authors(claimed: WorkRecord, record: WorkRecord) -> bool:
    # A name in capitals is an acronym, as in "(WHO, 2021)".
    first = next(iter(claimed.authors), None)
    if not first or first.is_group or (first.family.isupper() and not first.given):
        return False
    return any(not author.is_group for author in record.authors)


def _authors(claimed: WorkRecord, record: WorkRecord) -> Iterator[Difference]:
    ours = [author for author in claimed.authors if not author.is_group]
    theirs = [author for author in record.authors if not author.is_group]
    if not _can_compare_authors(claimed, record):
        return
    if not has_first_author(claimed, record):
        yield Difference("author", str(ours[0]), str(theirs[0]))
    elif len(theirs) >= len(ours):  # Otherwise the record's own list may be cut short.
        strangers = [a for a in ours[1:] if not any(same_person(a, b) for b in record.authors)]
        # In a long list one odd name is more often the index's error than the writer's.
        if len(strangers) > len(ours) // 8:
            yield Difference("authors", ", ".join(map(str, strangers[:3])), "")


def _same_year(claimed: WorkRecord, record: WorkRecord, types: str) -> bool:
    if find_term(_REISSUED, types):
        return True
    # With one date known, a paper may have been online the year before, or in print the next.
    early = late = 0 if record.is_fully_dated else 1
    late = _YEARS_TO_PRINT if find_term(_PREPRINT, types) else late
    return any(min(record.years) - early <= y <= max(record.years) + late for y in claimed.years)
