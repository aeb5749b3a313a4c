"""One interaction to be stored in the history."""

from collections import Counter
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from sayso.core.case import Case
from sayso.core.ids import new_id, seconds_of
from sayso.core.report import Report, Unchecked
from sayso.history.status import Status, status_of
from sayso.input.languages import language_of_file, language_of_tag
from sayso.input.markdown.reader import read_markdown

Origin = Literal["api", "proxy", "dashboard", "cli"]

UNKNOWN = "unknown"
_MAX_LABEL_LENGTH = 120


class Labels(Struct, frozen=True):
    provider: str
    model: str
    language: str
    task: str


class ConversationImports(Struct, frozen=True, kw_only=True):
    """The modules and names that an answer uses and its conversation already imports."""

    modules: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


class HistoryEntry(Struct, frozen=True, kw_only=True):
    """An interaction to store. With neither a report nor a failure, its check is pending."""

    format: Literal[1, 2] = 2
    """Entries wait in the queue and the spool, so they outlive the release that wrote them."""
    id: str = field(default_factory=new_id)
    origin: Origin
    labels: Labels
    case_id: str | None = None
    case: Case | None = None
    left_out: tuple[Unchecked, ...] = ()
    """Why the case has no sources. These are added to its report."""
    shown: ConversationImports = ConversationImports()
    report: Report | None = None
    failure: str | None = None

    @property
    def is_pending(self) -> bool:
        return self.report is None and self.failure is None

    @property
    def status(self) -> Status:
        return "pending" if self.is_pending else status_of(self.report)

    @property
    def decision(self) -> str:
        """The report's decision, or `unchecked` if there is no usable one."""
        return self.report.decision if self.report and self.status != "unchecked" else "unchecked"

    def with_report(self, report: Report) -> "HistoryEntry":
        return entry_for(self.case or Case(), self.origin, replace(report, id=self.id))

    def with_failure(self, reason: str) -> "HistoryEntry":
        return replace(self, failure=reason)


def entry_for(case: Case, origin: Origin, report: Report | None = None) -> HistoryEntry:
    given = (case.provider, case.model, _language(case, report), case.task)
    tidy = (" ".join((each or "").split())[:_MAX_LABEL_LENGTH] or UNKNOWN for each in given)
    return HistoryEntry(
        id=report.id if report else new_id(),
        origin=origin,
        labels=Labels(*tidy),
        case_id=None if case.id is None else str(case.id),
        case=case,
        report=report,
    )


def decode_entry(data: bytes | str) -> HistoryEntry:
    """Read an entry from the queue or the spool, and upgrade it to the current format."""
    entry = msgspec.json.decode(data, type=HistoryEntry)
    if entry.format == 1 and entry.case:  # There, an empty list meant that none were given.
        entry = replace(entry, case=replace(entry.case, sources=entry.case.sources or None))
    return replace(entry, format=2)


def time_of(id_: str) -> datetime:
    return datetime.fromtimestamp(seconds_of(id_), UTC)


@lru_cache(maxsize=1)  # The roll-up asks a dozen times in a row.
def day_of(id_: str) -> date:
    return time_of(id_).date()


def _language(case: Case, report: Report | None) -> str:
    """Return the language of most of the code."""
    if case.language:
        return language_of_tag(case.language) or case.language
    sizes: Counter[str | None] = Counter()
    answers = [case.response or ""]
    for name, text in case.files.items():
        if (language := language_of_file(name)) == "Markdown":
            answers.append(text)
        else:
            sizes[language] += text.count("\n") + 1
    for answer in answers:
        for block in read_markdown(answer).blocks if "```" in answer or "~~~" in answer else ():
            sizes[language_of_tag(block.tag)] += len(block.lines)
    # An install command is seldom what an answer is about.
    ranked = sorted(filter(None, sizes), key=lambda name: (name == "shell", -sizes[name]))
    if ranked:
        return ranked[0]
    if report and report.code:
        return "Python" if report.code.python_versions else UNKNOWN
    return UNKNOWN if report and report.agent else "prose"
