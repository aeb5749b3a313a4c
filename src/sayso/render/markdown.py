"""A report as Markdown, for a comment on a pull request or a job's summary."""

import re
from collections.abc import Iterable

from sayso.core.report import Finding, Report
from sayso.core.severity import worst_first
from sayso.core.wording import clipped, fence_for
from sayso.render.citations import citation_lines
from sayso.render.code import code_lines
from sayso.render.coverage import coverage_line
from sayso.render.not_checked import UncheckedItem, unchecked_items
from sayso.render.text import decision_label, place_of, plain, tally

# GitHub refuses a comment of more than 65,536 characters.
_MAX_FINDINGS_LENGTH = 45_000
_MAX_UNCHECKED_LENGTH = 15_000
_MAX_CODE_LENGTH = 4_000
_MAX_TEXT_LENGTH = 500
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#]")
# A host makes links, mentions and emoji of these, whether or not they are escaped.
_LINKED = re.compile(r"@|#\d|://|(?i:www\.|\bgh-\d)|:[\w+-]+:")
_CODE = re.compile(r"`([^`]+)`([.,;:?]?)")
_LIST_MARK = re.compile(r"^(\d*)([-+.)=])")


def render_markdown(report: Report) -> str:
    findings = worst_first(report.findings)
    blocks = [
        f"## sayso: {decision_label(report)}",
        _escaped(f"{tally(report).capitalize()}; {'; '.join(report.reasons)}."),
        *_fitting([_finding(finding) for finding in findings], _MAX_FINDINGS_LENGTH),
    ]
    if rows := [f"- {_escaped(line)}" for line in code_lines(report.code)] if report.code else []:
        blocks += ["### Runs, requirements and risk", "\n".join(_fitting(rows, _MAX_CODE_LENGTH))]
    if report.citations:
        blocks += ["### References", *map(_escaped, citation_lines(report.citations))]
    if report.unchecked:
        rows = list(map(_unchecked_item, unchecked_items(report.unchecked)))
        blocks += ["### Not checked", "\n".join(_fitting(rows, _MAX_UNCHECKED_LENGTH))]
    return "\n\n".join(filter(None, [*blocks, _escaped(coverage_line(report))]))


def _unchecked_item(item: UncheckedItem) -> str:
    rows = [f"- {_escaped(item.text)}" + (f" ({_code(item.code)})" if item.code else "")]
    rows += [f"  - at {_code(_shortened(item.places))}"] if item.places else []
    rows += [f"  - {_escaped(item.remedy)}"] if item.remedy else []
    return "\n".join(rows)


def _finding(finding: Finding) -> str:
    snippet = _shortened(finding.location.snippet.strip())
    fence = fence_for(snippet)
    rows = [f"- {_escaped(evidence)}" for evidence in finding.evidence]
    if finding.suggestion:
        rows.append(f"- **Fix:** {_escaped(finding.suggestion)}")
    about = f"**{finding.severity}** {_code(finding.rule)} at {_code(place_of(finding.location))}"
    heading, quoted = f"### {_escaped(finding.message)}", f"{fence}\n{snippet}\n{fence}"
    return "\n\n".join(filter(None, (heading, about, quoted, "\n".join(rows))))


def _fitting(parts: list[str], room: int) -> Iterable[str]:
    for at, part in enumerate(parts):
        room -= len(part) + 2
        if room < 0:
            yield f"\n{len(parts) - at:,} more did not fit here; `--format text` lists them all."
            return
        yield part


def _escaped(text: str) -> str:
    """Escape text, so that it renders as itself with no links or markup."""
    return _LIST_MARK.sub(r"\1\\\2", " ".join(map(_escaped_word, _shortened(text).split())))


def _escaped_word(word: str) -> str:
    if quoted := _CODE.fullmatch(word):
        return _code(quoted[1]) + quoted[2]
    return _code(word) if _LINKED.search(word) else _MARKUP.sub(r"\\\g<0>", word)


def _code(text: str) -> str:
    ticks, margin = fence_for(text, 1), " " * ("`" in text)
    return f"{ticks}{margin}{plain(text)}{margin}{ticks}"


def _shortened(text: str) -> str:
    return plain(clipped(text, _MAX_TEXT_LENGTH))
