"""Applies the edits of findings to a text."""

from collections.abc import Iterable

from sayso.core.report import Finding
from sayso.core.text import LINE_END, Positions

_Change = tuple[int, int, str]


def apply_edits(text: str, findings: Iterable[Finding]) -> tuple[str, list[Finding]]:
    """Return the new text, and the findings whose edits were applied.

    A finding's edits are applied together or not at all. Of two that touch, the later one is
    skipped. New lines get the text's line ending.
    """
    positions = Positions(text, None)
    taken: list[_Change] = []
    applied = []
    for finding in findings:
        wanted = (
            (positions.offset(e.line, e.column), positions.offset(e.end_line, e.end_column), e.text)
            for e in finding.edits
        )
        own = [each for each in wanted if each not in taken]
        if finding.edits and not any(_overlaps(mine, other) for mine in own for other in taken):
            taken += own
            applied.append(finding)
    line_end = found[0] if (found := LINE_END.search(text)) else "\n"
    parts: list[str] = []
    done = 0
    # Of the lines that are added at one place, a blank one comes last.
    for start, end, new in sorted(taken, key=lambda each: (*each[:2], not each[2].strip())):
        parts += text[done:start], LINE_END.sub(line_end, new)
        done = end
    return "".join(parts) + text[done:], applied


def _overlaps(one: _Change, other: _Change) -> bool:
    """Whether two changes conflict. Inserted whole lines may touch a change, but not split it."""
    if any(start == end and "\n" in text for start, end, text in (one, other)):
        return one[0] < other[1] and other[0] < one[1]
    return one[0] <= other[1] and other[0] <= one[1]
