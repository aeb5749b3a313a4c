"""Puts placeholders where files of a case could not be read."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sayso.code.language_list import LANGUAGES
from sayso.core.case import Case


def with_placeholders(case: Case) -> Case:
    """Return the case in which no import is called missing because its file could not be read."""
    if not case.unreadable:
        return case
    return replace(case, context={**case.context, **dict(placeholders(case.unreadable))})


def placeholders(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    for path in paths:
        texts = (language.placeholder(path) for language in LANGUAGES)
        yield from ((path, text) for text in texts if text is not None)
