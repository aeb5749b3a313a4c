"""The templates of Vue and Svelte components, which are listed and not read."""

import re
from collections.abc import Iterator

from sayso.core.case import Case
from sayso.input.fences import has_fence
from sayso.input.file_kinds import kind_of
from sayso.input.lines import Line, lines_of, text_of
from sayso.input.markdown import read_markdown

_TAGS = ("vue", "svelte")
_STYLE = re.compile(r"(?ms)^<style\b.*?(?:</style>|\Z)")


def components_of(case: Case) -> Iterator[tuple[str | None, list[Line]]]:
    """The file and the lines of each component, be it a whole file or a block of an answer."""
    for path, text in case.files.items():
        if path.lower().rpartition(".")[2] in _TAGS:
            yield path, lines_of(text)
        elif kind_of(path, text) == "answer":
            yield from _in_answer(path, text)
    if case.response:
        text = case.response
        is_bare = (case.language or "").lower() in _TAGS and not has_fence(text)
        yield from [(None, lines_of(text))] if is_bare else _in_answer(None, text)


def template_of(component: list[Line], scripts: set[int]) -> list[Line]:
    """Its lines that are neither style nor, going by their numbers, of a script that was read."""
    rows = _STYLE.sub(lambda style: "\n" * style[0].count("\n"), text_of(component)).split("\n")
    return [
        line
        for line, row in zip(component, rows, strict=False)
        if row.strip() and line.number not in scripts
    ]


def _in_answer(file: str | None, text: str) -> Iterator[tuple[str | None, list[Line]]]:
    if any(tag in text.lower() for tag in _TAGS):
        blocks = read_markdown(text).blocks
        yield from ((file, each.lines) for each in blocks if each.tag.endswith(_TAGS))
