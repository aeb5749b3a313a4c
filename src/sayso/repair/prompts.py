"""The prompts of a repair: the task, the findings and the documentation."""

from collections.abc import Sequence

from sayso.code.documentation import Documentation, Entry
from sayso.core.case import Case, Source
from sayso.core.report import Finding, Report
from sayso.core.severity import serious_findings
from sayso.core.wording import fence_for

_MAX_FINDINGS = 12
_DESCRIPTION, _EXAMPLES = 1200, 500
"""In characters, for each API."""

NEW_ANSWER = (
    "Write the whole answer again, corrected. Keep everything that it should do:"
    " do not delete, stub or guard the faulty parts."
)
NEW_PROSE = (
    "Write the whole answer again. Keep what the sources support,"
    " and correct or leave out what they do not."
)
NEW_CODE_FILE = (
    "Reply with the whole corrected file in one code block. Change only what is needed:"
    " do not delete, stub or guard the faulty parts."
)
BE_BRIEF = " There is little room, so leave out explanations."
NEW_TEXT_FILE = "Reply with the whole corrected text and nothing else. Change only what is needed."


def task_of(case: Case) -> str:
    parts = [f"Source {n}:\n{_source(each)}" for n, each in enumerate(case.sources or (), 1)]
    parts += ["Use only these sources."] if case.sources else []
    parts += [case.prompt] if case.prompt else []
    if case.criteria:
        parts.append("\n- ".join(["It must meet these criteria:", *case.criteria]))
    return "\n\n".join(parts)


def fenced(text: str, tag: str = "") -> str:
    ticks = fence_for(text)
    return f"{ticks}{tag}\n{text.rstrip()}\n{ticks}"


def problem_lines(report: Report | None, set_aside: str | None) -> list[str]:
    serious = serious_findings(report.findings) if report else []
    found = {(each.rule, each.message, each.location.snippet): each for each in serious}
    lines = [f"- The answer cannot be used: {set_aside}."] if set_aside else []
    return lines + [_problem(each) for each in list(found.values())[:_MAX_FINDINGS]]


def additions(
    problems: Sequence[str], pages: Sequence[Documentation], rejection: str | None, request: str
) -> str:
    """Return the text that a revision's prompt adds to the task."""
    parts = ["\n".join(["A check found these problems:", *problems])] if problems else []
    if pages:
        parts += ["Documentation from the releases in use:", *map(_page, pages)]
    if rejection:
        parts.append(f"An earlier revision was turned down: {rejection}.")
    return "\n\n".join([*parts, request])


def _source(source: str | Source) -> str:
    if isinstance(source, str):
        return source
    fields = {name: getattr(source, name) for name in ("title", "authors", "year", "venue", "doi")}
    details = (
        f"{k}: {', '.join(v) if isinstance(v, list | tuple) else v}" for k, v in fields.items() if v
    )
    return "\n".join([*details, source.text or ""]).strip()


def _problem(finding: Finding) -> str:
    details = (*finding.evidence[:2], finding.suggestion)
    lines = [f"- {finding.message}", f"  in: {finding.location.snippet.strip()[:400]}"]
    return "\n".join([*lines, *(f"  {each[:400]}" for each in details if each)])


def _page(page: Documentation) -> str:
    if page.status == "found":
        lines = [f"### {page.name} ({page.product})", *page.signatures[:2]]
    else:
        lines = [f"### {page.name} does not exist in {page.product or 'any package'}"]
    if history := page.history:
        lines += [f"It was removed in {history.removed_in}."] if history.removed_in else []
        lines += [f"It was added only in {history.added_in}."] if history.added_in else []
        lines += [history.advice or ""]
    lines += [f"Deprecated: {page.deprecation}"] if page.deprecation else []
    lines += [_cut(page.description or "", _DESCRIPTION)]
    lines += ["Examples:", _cut(page.examples, _EXAMPLES)] if page.examples else []
    lines += ["These do exist:", *map(_entry, page.nearby)] if page.nearby else []
    return "\n".join(filter(None, lines))


def _entry(entry: Entry) -> str:
    return f"- {entry.signature or entry.name}" + (f": {entry.summary}" if entry.summary else "")


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rpartition("\n")[0].rstrip() + "\n[...]"
