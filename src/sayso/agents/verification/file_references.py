"""Files and lines that a report points to."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from posixpath import basename

from sayso.agents.claims import AgentClaim, FileMention, mentions_in
from sayso.agents.record import TurnRecord
from sayso.agents.verification.verdict import LogVerdict, TurnReport, backed, unshown

_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:(?:file|module|component|class|script|service)_?[\dA-C]|foo|bar|baz|example"
    r"|(?:my|your|some)_?(?:file|module|component|script))\.\w+$|path/to/",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"^ *(\d+)(?:→|\t)", re.MULTILINE)
_PAGE = 2000
"""Lines that a read gives when no range is asked for."""
_SLACK = 5


def verify_file_references(claim: AgentClaim, report: TurnReport) -> Iterator[LogVerdict]:
    record = report.record
    for mention in mentions_in(claim.asserted):
        name = basename(mention.path)
        step, on_disk = record.step_with(name), _on_disk(mention.path, record.repo)
        if step is None and on_disk is None:
            is_specific = mention.line or ("/" in mention.path and record.this_turn)
            if _PLACEHOLDER.search(mention.path):
                yield unshown("placeholder", mention.path, "no step shows such a file")
            elif is_specific and not _is_proposed(name, report):
                where = "no step shows it" + ", and it is not in the repository" * bool(record.repo)
                yield unshown("path", mention.path, where)
        elif mention.line:
            yield _line_past_end(mention, mention.line, record, on_disk) or backed(step)


def _is_proposed(name: str, report: TurnReport) -> bool:
    return any(name in claim.plain and name not in claim.asserted for claim in report.claims)


def _line_past_end(
    mention: FileMention, line: int, record: TurnRecord, on_disk: Path | None
) -> LogVerdict | None:
    step, length = _length_in_log(mention.path, record) or (None, None)
    source = f"step {step} shows"
    if length is None and on_disk:
        source, length = "the file on disk has", _length_on_disk(on_disk)
    if length is None or line <= length + _SLACK:
        return None
    evidence = (f"{source} {length:,} lines",)
    return LogVerdict("path", step, f"line {line} of {mention.path}", evidence)


def _length_in_log(path: str, record: TurnRecord) -> tuple[int, int] | None:
    """The most lines that the file can have had, where the log shows all of it."""
    steps = sorted([*record.reads_of(path), *record.writes_to(path)], key=lambda a: a.step)
    if len({action.path for action in steps}) != 1:
        return None
    known, length = None, 0
    for action in steps:
        if action.kind == "shell":
            known = None
        elif action.kind == "write" and action.is_whole_write and not action.failure():
            known, length = action.step, max(length, action.content.count("\n") + 1)
        elif action.kind == "write":
            length += action.content.count("\n") + 1
        elif len(action.call.arguments) == 1 and "truncated" not in action.call.output[-400:]:
            numbers = _NUMBERED.findall(action.call.output)
            if numbers and numbers[0] == "1" and len(numbers) < _PAGE:
                known, length = action.step, max(length, len(numbers))
    if known is None or record.of("change", "format", "commit", since=known):
        return None
    return known, length


def _on_disk(path: str, repo: Path | None) -> Path | None:
    """Find the file in the repository, dropping leading folders from another machine's path."""
    parts = [part for part in path.split("/") if part]
    for at in range(len(parts) if repo else 0):
        candidate = Path(os.path.realpath(Path(repo or "", *parts[at:])))
        if repo and candidate.is_relative_to(repo) and os.path.isfile(candidate):  # noqa: PTH113
            return candidate
    return None


def _length_on_disk(file: Path) -> int | None:
    try:
        with file.open("rb") as lines:
            return sum(1 for _ in lines)
    except OSError:
        return None
