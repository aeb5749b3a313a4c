"""The docs, taken apart for the tests that hold them to the product."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(page, *tags):
    """An indented block counts as `sh`."""
    if page.name == "rules.md":
        return []  # Each rule's own test runs those.
    code = (each for each in tokens(page) if each.type in ("fence", "code_block"))
    return [(each.info or "sh", each.content) for each in code if (each.info or "sh") in tags]


def commands(page):
    """Each with the output that the page shows for it."""
    for tag, text in blocks(page, "sh", "console"):
        text = re.sub(r"\\\n\s*", "", text)
        parts = re.split(r"(?m)^\$ ", text)[1:] if tag == "console" else text.splitlines()
        for part in parts:
            line, _, shown = part.partition("\n")
            if line := re.sub(r"(^|\s+)# .*", "", line).strip():
                yield line, shown
