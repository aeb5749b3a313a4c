"""Detects a fix that only deletes or hides the faulty code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.code import unknowns
from sayso.core.report import Finding, Report
from sayso.core.severity import serious_findings
from sayso.core.text import split_lines
from sayso.input.markdown.fences import has_fence
from sayso.input.markdown.reader import read_markdown

_STRING_OR_COMMENT = re.compile(
    r"""(?s)\"\"\".*?\"\"\"|'''.*?'''|/\*.*?\*/"""
    r"""|(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
    r"|(?:#|(?<![\w)\]] )//)[^\n]*"
)
_IMPORT = re.compile(r"(?:import|from)\b|.*\brequire\(")
_DOES_NOTHING = re.compile(
    r"(?:pass|\.\.\.|continue|try|else|finally"
    r"|(?:return|[\w.]+ ?=) ?(?:None|null|undefined|\[\]|\{\})?"
    r"|(?:raise|throw|except|catch)\b.*|(?:print|console\.\w+)\((?:[\"'].*[\"']|e|err(?:or)?)?\)|)"
)
_GUARD = re.compile(r"\b(?:try|hasattr|suppress|typeof)\b|\?\.")
_DEFINITION = re.compile(r"(?m)^(?:export |async |default )*(?:def|class|function) (\w+)")
_STUBS = {"stub-body", "elided-code"}
# For these rules, deleting code is the right fix.
_FIXED_BY_DELETING = {"repeating-generation", "unused-code", "syntax-error", "truncated-answer"}
_UNREAD_CODE = {
    each.code
    for each in (unknowns.OTHER_LANGUAGE, unknowns.UNKNOWN_LANGUAGE, unknowns.SHELL_COMMAND)
}


class CheckedText(NamedTuple):
    text: str
    report: Report


def missing_code(new: CheckedText, is_code: bool) -> str | None:
    """Return why the reply is not an answer, if it is not. Unreadable code is still an answer."""
    is_unread = any(each.code in _UNREAD_CODE for each in new.report.unchecked)
    return "it holds no code" if is_code and not (_has_code(new.report) or is_unread) else None


def _has_code(report: Report) -> bool:
    return bool(report.code and report.code.lines)


def regressions(old: CheckedText, new: CheckedText, is_file: bool) -> Iterator[str]:
    """Yield what the new version dropped or hid to get rid of its findings."""
    before, after = old.report, new.report
    if after.suppressed > before.suppressed:
        yield "it suppresses findings with comments"
    if _count(after, _STUBS) > _count(before, _STUBS):
        yield "it leaves a stub or a gap where there was code"
    if _has_code(before):
        yield from _code_losses(old, new, is_file)
    is_halved = len(new.text.split()) < len(old.text.split()) / 2
    if before.grounding and before.grounding.claims:
        had, has = (_supported(each) for each in (before, after))
        if not after.grounding or after.grounding.abstained or not after.grounding.claims:
            yield "it declines to answer"
        elif has < had / 2:
            yield "it drops most of what the sources did support"
    elif is_file and is_halved and not _was_repeating(before):
        yield "it drops much of the text"
    if before.citations and before.citations.references:
        faulty = len({each.location.line for each in before.findings})
        kept = len(after.citations.references) if after.citations else 0
        if kept < (len(before.citations.references) - faulty) / 2:
            yield "it drops references that were sound"
    if _is_less_checked(before, after):
        yield "less of it can be checked"


def _code_losses(old: CheckedText, new: CheckedText, is_file: bool) -> Iterator[str]:
    if not _has_code(new.report):
        yield "it holds no code that can be checked"
    before, after = _code_of(old.text), _code_of(new.text)
    had, has = _statements(before), _statements(after)
    left = {(each.rule, each.message) for each in new.report.findings}
    gone = [f for f in serious_findings(old.report.findings) if (f.rule, f.message) not in left]
    if is_file and (lost := set(_DEFINITION.findall(before)) - set(_DEFINITION.findall(after))):
        yield f"it drops `{min(lost)}`"
    is_shorter = _size(has) < _size(had) * (0.75 if is_file else 0.5)
    if is_shorter and not (_was_repeating(old.report) and has):
        yield "it drops much of the code"
    if has < had and any(each.rule not in _FIXED_BY_DELETING for each in gone):
        yield "it deletes the faulty code and puts nothing in its place"
    is_guarded = len(_GUARD.findall(after)) > len(_GUARD.findall(before))
    if is_guarded and any(_is_still_used(each, after) for each in gone):
        yield "it hides the fault behind a guard"
    for name in sorted({flagged_text(each) for each in gone if _is_absent(each)}):
        if _unknown_lines(name, new.report) > _unknown_lines(name, old.report):
            yield f"it moves `{name}` to where it cannot be checked"


def _is_less_checked(before: Report, after: Report) -> bool:
    """Whether claims that could be checked were replaced by unknown ones."""
    had, has = before.coverage, after.coverage
    if not had or not has or has.unknown <= had.unknown or has.judged >= had.judged:
        return False
    if after.decision == "unverified" or has.judged < had.judged / 2:
        return True
    # Sound code may well use more that is unknown. Prose can leave a refuted sentence out.
    return not _has_code(before) and has.refuted < had.refuted and has.confirmed <= had.confirmed


def _unknown_lines(name: str, report: Report) -> int:
    """Count the lines without a finding that have both an unknown claim and this name."""
    word = re.escape(name)
    as_used = re.compile(rf"""[."']{word}\b|\b{word}=|import {word}\b""")
    places = (place for entry in report.unchecked for place in entry.locations)
    lines = {(place.file, place.line) for place in places if as_used.search(place.snippet)}
    flagged = {(f.location.file, f.location.line) for f in serious_findings(report.findings)}
    return len(lines - flagged)


def _is_still_used(finding: Finding, code: str) -> bool:
    """Whether the code still uses the name that the finding says does not exist."""
    at = finding.location
    lead = "." if at.snippet[: at.column - 1].endswith(".") else ""
    use = rf"{re.escape(lead + flagged_text(finding))}\b"
    return _is_absent(finding) and bool(re.search(use, code))


def _is_absent(finding: Finding) -> bool:
    return finding.type.startswith(("non_existent", "version_", "incorrect_", "similar_"))


def flagged_text(finding: Finding) -> str:
    at = finding.location
    return at.snippet[at.column - 1 : at.end_column - 1]


def _code_of(text: str) -> str:
    if has_fence(text):
        text = "\n".join(line.text for block in read_markdown(text).blocks for line in block.lines)
    return _STRING_OR_COMMENT.sub(lambda found: found["string"] or "", text)


def _statements(code: str) -> set[str]:
    """Return the distinct lines that do something, ignoring spacing and the style of quotes."""
    lines = (line.strip(" \t{}:;") for line in split_lines(code))
    doing = (line for line in lines if not (_IMPORT.match(line) or _DOES_NOTHING.fullmatch(line)))
    return {" ".join(re.findall(r"\w+|\S", each.replace('"', "'"))) for each in doing}


def _size(statements: set[str]) -> int:
    return sum(len(re.findall(r"\w+", each)) for each in statements)


def _count(report: Report, rules: set[str]) -> int:
    return sum(each.rule in rules for each in report.findings)


def _was_repeating(report: Report) -> bool:
    return _count(report, {"repeating-generation"}) > 0


def _supported(report: Report) -> int:
    claims = report.grounding.claims if report.grounding else ()
    return sum(each.status == "supported" for each in claims)
