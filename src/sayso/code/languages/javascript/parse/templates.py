"""The templates of Vue and Svelte components, which are listed and not read."""

import re
from collections.abc import Iterator

from sayso.input.document import Input
from sayso.input.lines import Line, text_of
from .sources import is_component

_STYLE = re.compile(r"(?ms)^<style\b.*?(?:</style>|\Z)")


def components_of(given: Input) -> Iterator[tuple[str | None, list[Line]]]:
    """Yield the file and the lines of each component, be it a whole file or a block."""
    for document in given.documents:
        if document.kind == "source" and is_component(document.file or document.tag):
            yield document.file, document.lines
        yield from ((document.file, b.lines) for b in document.blocks if is_component(b.tag))


def template_of(component: list[Line], scripts: set[int]) -> list[Line]:
    """Its lines that are neither style nor, going by their numbers, of a script that was read."""
    rows = _STYLE.sub(lambda style: "\n" * style[0].count("\n"), text_of(component)).split("\n")
    filled = (line for line, row in zip(component, rows, strict=False) if row.strip())
    return [line for line in filled if line.number not in scripts]
