"""Distinguishes the record of a publication from a passage or a document."""

from sayso.core.case import Source


def is_described(source: Source) -> bool:
    """Whether a source is given as a publication, and not just as a passage."""
    has_id = source.doi or source.pmid or source.pmcid or source.arxiv
    details = source.authors or source.year or source.venue or source.kind
    return bool(has_id or (source.title and details))
