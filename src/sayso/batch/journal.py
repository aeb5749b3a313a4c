"""The output file of a batch, and the journal that lets an interrupted batch resume.

The journal has a header, then a line for each group with digests of its cases and its reports. A
group is kept only if both still match, so no write needs to be atomic or synced: whatever is torn,
lost or changed is checked again.
"""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec
from msgspec import Struct

from sayso.batch.groups import BatchLine, GroupResults
from sayso.core.casefile import BadCase
from sayso.core.errors import InputError
from sayso.core.files import append, try_lock

BAD = "bad"
"""The key that counts bad lines among the decisions."""
_SUFFIX = ".sayso-resume"


class _Header(Struct, frozen=True):
    version: Literal[1]
    settings: str


class _Entry(Struct, frozen=True):
    cases: str
    reports: str
    size: int
    decisions: dict[str, int]


class ReportStream:
    """Reports written with no journal, as to a pipe, which cannot be read back."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._journal: BinaryIO | None = None
        self.decisions: Counter[str] = Counter()
        self.notice: str | None = None
        """A message for the user about an earlier run."""
        self.can_resume = False

    def start(self, lines: Iterator[BatchLine]) -> Iterator[BatchLine]:
        """Return the lines that are still to be checked."""
        return lines

    def write(self, finished: GroupResults) -> None:
        results = [result for _, result in finished]
        reports = msgspec.json.Encoder().encode_lines(results)
        decisions = Counter(BAD if isinstance(r, BadCase) else r.decision for r in results)
        append(self._file, reports)
        if self._journal:
            cases = _digest(_line([line for line, _ in finished]))
            entry = _Entry(cases, _digest(reports), len(reports), dict(decisions))
            append(self._journal, _line(entry))
        self.decisions += decisions

    def finish(self) -> None:
        """Mark the batch as complete."""

    def close(self) -> None:
        if self._journal:
            self._journal.close()
        self._file.close()


class ReportFile(ReportStream):
    """Reports written to a file, with a journal for resuming."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        super().__init__(path.open("a+b", buffering=0))
        self._path, self._header = path, _line(_Header(1, fingerprint))
        self._journal_path = Path(f"{path.resolve()}{_SUFFIX}")

    def start(self, lines: Iterator[BatchLine]) -> Iterator[BatchLine]:
        if not try_lock(self._file):
            raise InputError(f"another batch is writing {self._path}")
        try:
            journal = self._journal = self._journal_path.open("a+b", buffering=0)
        except OSError as error:
            self.notice = f"This batch cannot be resumed: {self._journal_path}: {error.strerror}."
            self._file.truncate(0)
            return lines
        journal.seek(0)
        header, *entries = journal.read().splitlines(keepends=True) or [b""]
        if header == self._header:
            return self._resume(journal, entries, lines)
        if entries:
            self.notice = f"Starting again: {self._path} was begun with other settings."
        journal.truncate(0)
        self._file.truncate(0)
        append(journal, self._header)
        self.can_resume = True
        return lines

    def finish(self) -> None:
        if self._journal:
            os.fsync(self._file.fileno())  # Some file systems report a full disk only here.
            self._journal.close()
            self._journal_path.unlink(missing_ok=True)

    def _resume(
        self, journal: BinaryIO, entries: list[bytes], lines: Iterator[BatchLine]
    ) -> Iterator[BatchLine]:
        journal_size, size, changed = len(self._header), 0, False
        self._file.seek(0)
        for text in entries:
            if (entry := _entry(text)) is None:
                break
            group = list(islice(lines, sum(entry.decisions.values())))
            changed = _digest(_line(group)) != entry.cases
            if changed or _digest(self._file.read(entry.size)) != entry.reports:
                lines = chain(group, lines)
                break
            self.decisions += Counter(entry.decisions)
            journal_size, size = journal_size + len(text), size + entry.size
        journal.truncate(journal_size)
        self._file.truncate(size)
        self.can_resume = True
        if kept := self.decisions.total():
            rest = "; the cases after them have changed" if changed else ""
            self.notice = f"Resuming: {kept:,} reports in {self._path} are kept{rest}."
        elif changed:
            self.notice = f"Starting again: {self._path} was begun with other cases."
        return lines


def _entry(text: bytes) -> _Entry | None:
    try:
        entry = msgspec.json.decode(text, type=_Entry)
    except (msgspec.DecodeError, UnicodeError):
        return None
    is_complete = text.endswith(b"\n") and min(entry.size, *entry.decisions.values(), 1) > 0
    return entry if is_complete else None


def _line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()
