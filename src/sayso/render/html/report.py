"""What a page needs to show one report."""

from typing import NamedTuple

from sayso.core.case import Case
from sayso.core.report import Report
from sayso.render.html.highlighting import MarkedLine, marked_lines

_MAX_FILES = 20


class MarkedText(NamedTuple):
    name: str
    lines: list[MarkedLine]


def marked_texts(case: Case | None, report: Report | None) -> list[MarkedText]:
    if case is None:
        return []
    findings = report.findings if report else ()
    texts: dict[str | None, str] = {None: case.response} if case.response else {}
    texts |= dict(list(case.files.items())[:_MAX_FILES])
    return [
        MarkedText(file or "Answer", marked_lines(text, file, findings))
        for file, text in texts.items()
    ]
