"""Finds the scripts in an HTML page, or in a Vue or Svelte component."""

import re
from collections.abc import Iterator, Sequence

from sayso.input.blocks import Block
from sayso.input.lines import Line, text_of, trimmed

_SCRIPT = r"""<script\b((?:[^<>"']|"[^"]*+"|'[^']*+')*+)>(.*?)(?:(</script\s*>)|\Z)"""
_IN_COMPONENT = rf"(?ms)^{_SCRIPT}"
_IN_PAGE = rf"(?is)<!--.*?(?:-->|\Z)|{_SCRIPT}"
_TYPE = re.compile(r"""(?i)(?<![\w-])type\s*=\s*["']?([\w/+.-]+)""")
_LOADS = re.compile(r"(?i)<script\b[^<>]{0,500}?\bsrc\s*=")
_JAVASCRIPT_TYPES = ("module", "text/javascript", "application/javascript")
# What a server's template engine fills in.
_TEMPLATE = re.compile(r"\{\{|\{%|<%|<\?|\{#")


def page_scripts(lines: Sequence[Line], lead: str = "") -> Iterator[Block]:
    """Yield the inline scripts that are JavaScript as they stand."""
    scripts = list(script_elements(lines, in_page=True))
    loads = bool(scripts) and bool(_LOADS.search(text_of(lines)))
    kinds = [found[1].lower() if (found := _TYPE.search(each)) else "" for each, _ in scripts]
    for kind, (_, inner) in zip(kinds, scripts, strict=True):
        # An import map gives a module's imports other meanings than npm's.
        is_plain = kind in ("", *_JAVASCRIPT_TYPES) and not (
            kind == "module" and "importmap" in kinds
        )
        if is_plain and (code := trimmed(inner)) and not _TEMPLATE.search(text_of(code)):
            # As unfenced code it need not parse, since not every template engine is recognised.
            yield Block(
                lines=code,
                info="js",
                lead=lead,
                fenced=False,
                in_page=True,
                has_unseen_scripts=loads,
            )


def script_elements(lines: Sequence[Line], *, in_page: bool) -> Iterator[tuple[str, list[Line]]]:
    """Yield the attributes and the lines of each `<script>` that is closed and not empty."""
    text = text_of(lines)
    first = counted = 0
    for script in re.finditer(_IN_PAGE if in_page else _IN_COMPONENT, text):
        if not script[3] or not script[2].strip():
            continue
        first, counted = first + text.count("\n", counted, script.start(2)), script.start(2)
        rows = script[2].split("\n")
        margin = script.start(2) - text.rfind("\n", 0, script.start(2)) - 1
        pairs = zip(lines[first : first + len(rows)], rows, strict=False)
        yield (
            script[1],
            [x.with_text(row, 0 if at else margin) for at, (x, row) in enumerate(pairs)],
        )
