"""Takes the entries of a bibliography as references to check."""

import re
from collections.abc import Sequence
from contextlib import suppress

from sayso.citations.formats import read_bibliography
from sayso.citations.identifiers import Identifier
from sayso.citations.links import find_links
from sayso.citations.normalise import find_term
from sayso.citations.record import BibliographyEntry
from sayso.citations.reference import ParsedCitations, Reference, Span
from sayso.core.errors import InputError
from sayso.input.markdown.reader import read_markdown

_MADE_UP = ("doe", "author*", "lastname", "surname", "title", "example", "sample", "journal name")


def read_own_bibliography(file: str | None, text: str) -> ParsedCitations | None:
    entries = read_bibliography(text, file or "the input")
    if not entries:
        return None
    return ParsedCitations(
        file=file, text=text, references=_references(text, entries), is_bibliography=True
    )


def fenced_bibtex(text: str) -> list[Reference]:
    """The entries that an answer gives in code blocks, but for those that only show the syntax."""
    entries: list[BibliographyEntry] = []
    markdown = read_markdown(text)
    for block in markdown.blocks:
        if not block.fenced or not block.lines[0].text.lstrip().startswith("@"):
            continue
        first, last = block.lines[0], block.lines[-1]
        start, end = markdown.offset(first), markdown.offset(last) + len(last.text)
        with suppress(InputError):  # An answer may show a broken entry on purpose.
            for record, span in read_bibliography(text[start:end], "the answer"):
                said = " ".join([*record.titles, *record.venues, *map(str, record.authors)])
                if span and not find_term(_MADE_UP, said):
                    entries.append(BibliographyEntry(record, (start + span[0], start + span[1])))
    return _references(text, entries)


def _references(text: str, entries: Sequence[BibliographyEntry]) -> list[Reference]:
    references, position = [], 0
    for number, (record, span) in enumerate(entries, start=1):
        places: dict[str | Identifier, Span] = {}
        if span:
            values: dict[str | Identifier, str] = {each: each.value for each in record.ids}
            if record.years:
                values["year"] = str(record.years[0])
            places = {name: at for name in values if (at := _only(text, span, values[name]))}
        else:
            span = _first_occurrence(text, position, [record.title, *(i.value for i in record.ids)])
            position = span[1]
        links = [] if record.ids else [s for s in find_links(record.url) if s.query is not None]
        references.append(
            Reference(
                span=span,
                claimed=record,
                label=record.key or str(number),
                places=places,
                is_listed=True,
                is_formal=True,
                searches=[(at, s.query or "") for s in links if (at := _only(text, span, s.url))],
            )
        )
    return references


def _only(text: str, span: Span, value: str) -> Span | None:
    """The value's span in the entry, or None unless it occurs exactly once."""
    pattern = re.compile(rf"(?<![\w.:-]){re.escape(value)}(?![\w.-])", re.IGNORECASE)
    found = list(pattern.finditer(text, *span))
    return found[0].span() if len(found) == 1 else None


def _first_occurrence(text: str, start: int, values: list[str]) -> Span:
    for value in filter(None, values):
        if found := re.compile(re.escape(value[:30]), re.IGNORECASE).search(text, start):
            return found.span()
    return start, start
