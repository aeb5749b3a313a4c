"""An API's documentation for a terminal."""

import re
from textwrap import indent

import click

from sayso.code.documentation import Documentation, Entry, History
from sayso.render.text import plain

_WIDTH = 100
_MARKS = re.compile(r"""'[^']*'|"[^"]*"|[=-]>|[][(){}<>,]""")


def render_documentation(page: Documentation) -> str:
    blocks = [click.style(plain(_heading(page)), bold=True)]
    if page.deprecation:
        blocks.append(click.style(plain(f"Deprecated: {page.deprecation}"), fg="yellow"))
    blocks += [_lines("\n".join(map(_wrapped, page.signatures))), _lines(page.description or "")]
    blocks.append(_lines("\n".join([*_history(page.history), *page.notes])))
    sections = {
        "Examples": page.examples,
        "Members": "\n".join(map(_entry, page.members)),
        "These do exist": "\n".join(map(_entry, page.nearby)),
    }
    blocks += (
        f"{click.style(title, bold=True)}\n{indent(_lines(text), '  ')}"
        for title, text in sections.items()
        if text
    )
    return "\n\n".join(filter(None, blocks))


def _heading(page: Documentation) -> str:
    place = f" in {page.product}" if page.product else ""
    if page.status == "found":
        return f"{page.name}: {page.kind}{place}"
    return f"{page.name} {'does not exist' if page.status == 'absent' else 'was not found'}{place}"


def _wrapped(signature: str) -> str:
    """Wrap a long signature, with one parameter a line."""
    if len(signature) <= _WIDTH or "\n" in signature or "(" not in signature:
        return signature
    start = signature.index("(") + 1
    lines, depth = [signature[:start]], 0
    for mark in _MARKS.finditer(signature, start):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if depth < 0 or (depth == 0 and mark[0] == ","):
            parameter = signature[start : mark.start()].strip()
            lines += [f"    {parameter},"] if parameter else []
            start = mark.end()
        if depth < 0:
            return "\n".join([*lines, signature[mark.start() :]])
    return signature


def _history(history: History | None) -> list[str]:
    if history is None:
        return []
    facts = {
        "present in": history.present_in,
        "removed in": history.removed_in,
        "added in": history.added_in,
    }
    versions = ", ".join(f"{label} {version}" for label, version in facts.items() if version)
    return list(filter(None, [versions, history.advice]))


def _entry(entry: Entry) -> str:
    head = entry.signature or f"{entry.name} ({entry.kind})"
    return f"{head}\n    {entry.summary}" if entry.summary else head


def _lines(text: str) -> str:
    """Replace control characters in a package's text, but keep its line breaks."""
    return "\n".join(map(plain, text.split("\n")))
