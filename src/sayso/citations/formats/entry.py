"""The entry that every bibliography reader returns."""

from typing import NamedTuple

from sayso.citations.record import WorkRecord


class BibliographyEntry(NamedTuple):
    record: WorkRecord
    span: tuple[int, int] | None = None
    """Where it stands in the text, for the formats whose readers know."""
