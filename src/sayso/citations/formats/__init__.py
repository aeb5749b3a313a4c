"""Bibliographies and evidence packages, recognised by their content."""

import re

from sayso.citations.prefilter import format_of, unfenced
from sayso.citations.record import BibliographyEntry

_NOT_PROSE = re.compile(
    r"^[\ufeff \t]*(?:%|@string|@comment|@preamble).*", re.IGNORECASE | re.MULTILINE
)


def read_bibliography(text: str, name: str) -> list[BibliographyEntry]:
    """The entries, or none when the text is something else. Raises InputError if it is broken."""
    match format_of(text):
        case "ris":
            from sayso.citations.formats.tagged import read_ris as read
        case "medline":
            from sayso.citations.formats.tagged import read_medline as read
        case "bibtex":
            from sayso.citations.formats.bibtex import read_bibtex as read
        case "pubmed":
            from sayso.citations.formats.pubmed_xml import read_pubmed_xml as read
        case "json":
            from sayso.citations.formats.tables import read_json as read
        case "csv":
            from sayso.citations.formats.tables import read_csv as read
        case _:
            return []
    entries = read(unfenced(text), name)
    # A document may show a record among its prose, which must not be lost.
    covered = sum(span[1] - span[0] if span else len(text) for _, span in entries)
    return entries if 2 * covered >= len(_NOT_PROSE.sub("", text)) else []
