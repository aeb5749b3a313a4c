"""Handles sources that could not be read, which may contain whatever the others lack."""

from collections.abc import Iterable, Iterator

from sayso.core.case import Source, is_described
from sayso.core.report import Unchecked
from sayso.grounding import unknowns
from sayso.grounding.results import unjudged
from sayso.grounding.verdict import SupportVerdict

TEXTLESS = "no text"
"""The `kind` of a source that is known to hold none, such as an empty file or a photograph."""


def hides_text(source: str | Source) -> bool:
    """Whether it failed to be read, or names a document whose text is missing.

    A publication's record without an abstract is whole as it is.
    """
    if isinstance(source, str):
        return False
    is_document = (source.id is not None or source.url) and not is_described(source)
    is_blank = not source.text or source.text.isspace()
    return bool(source.read_error or (is_document and is_blank and source.kind != TEXTLESS))


def name_of(source: Source, number: int) -> str:
    return str(source.id if source.id is not None else source.title or number)


def read_failures(sources: Iterable[str | Source]) -> Iterator[Unchecked]:
    for number, source in enumerate(sources, start=1):
        if isinstance(source, Source) and (error := source.read_error):
            yield unknowns.UNREAD_SOURCE.entry(f"source {name_of(source, number)}", reason=error)


def unknown_if_unsupported(verdict: SupportVerdict) -> SupportVerdict:
    """Make a verdict unknown if its only flaw is that no support was found."""
    if verdict.flaws and not any(flaw.is_contradiction for flaw in verdict.flaws):
        return unjudged(verdict.claim, unknowns.SUPPORT_UNREAD)
    return verdict
