"""The daily roll-up, from which all analytics are read.

A row counts one provider's model on one day. Its facet says what `name` holds, and its scope
which faults it counts: a category's, or with `ANY` all hallucinations. Each facet is kept by
itself, since the product of them all would have as many rows as there are reports.
An unverified answer adds only to `unverified`, on the rows whose rate it is shown beside.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date

from sqlalchemy import Connection

from sayso.core.report import Finding, Report
from sayso.core.severity import is_serious
from sayso.history import schema
from sayso.history.categories import category_of, is_hallucination
from sayso.history.database import upsert
from sayso.history.entry import HistoryEntry, Labels, day_of
from sayso.history.invented_names import invented_in
from sayso.history.status import judged_subjects, subjects_in

ANY = ""

_KEYS = ("facet", "scope", "day", "provider", "model", "name")


class Rollup:
    """Changes to the roll-up, gathered so that each row is written once."""

    def __init__(self) -> None:
        self._rows: dict[tuple[str, str, date, str, str, str], Counter[str]] = defaultdict(Counter)

    def add(
        self, id_: str, labels: Labels, facet: str, name: str, scope: str = ANY, **counts: int
    ) -> None:
        key = (facet, scope, day_of(id_), labels.provider, labels.model, name)
        self._rows[key].update(counts)

    def add_unchecked(self, entry: HistoryEntry) -> None:
        self.add(entry.id, entry.labels, "decision", "unchecked", checks=1)

    def add_unverified(self, entry: HistoryEntry, report: Report) -> None:
        self.add(entry.id, entry.labels, "decision", report.decision, checks=1)
        self.add(entry.id, entry.labels, "version", report.version, unverified=1)
        for scope in (ANY, *subjects_in(report)):
            self._add_by_label(entry, scope, unverified=1)

    def add_checked(self, entry: HistoryEntry, report: Report, faults: list[Finding]) -> None:
        """Count a checked answer. `faults` are its distinct findings."""
        id_, labels = entry.id, entry.labels
        self.add(id_, labels, "decision", report.decision, checks=1)
        flagged = int(any(map(is_hallucination, faults)))
        scopes = {subject: {"checks": 1} for subject in judged_subjects(report)}
        scopes[ANY] = {"checks": 1, "score": report.score, **_counts(faults), "flagged": flagged}
        for category, found in _grouped(faults, category_of).items():
            scopes[category] = scopes.get(category, {}) | _counts(found)
            for rule, same in _grouped(found, lambda fault: fault.rule).items():
                self.add(id_, labels, "rule", rule, category, **_counts(same))
            for name in invented_in(found):
                self.add(id_, labels, "invented", name, category, flagged=1)
        for scope, counts in scopes.items():
            self._add_by_label(entry, scope, **counts)
        self.add(id_, labels, "version", report.version, checks=1, flagged=flagged)
        for run in report.code.runs if report.code else ():
            self.add(id_, labels, "run", run.outcome, checks=1)

    def _add_by_label(self, entry: HistoryEntry, scope: str, **counts: int) -> None:
        labels = entry.labels
        for facet, name in (("all", ""), ("language", labels.language), ("task", labels.task)):
            self.add(entry.id, labels, facet, name, scope, **counts)

    def write(self, connection: Connection) -> None:
        if not self._rows:
            return
        insert = upsert(connection, schema.daily)
        sums = {name: schema.daily.c[name] + insert.excluded[name] for name in schema.COUNTS}
        rows = [
            dict(zip(_KEYS, key, strict=True)) | {name: counts[name] for name in schema.COUNTS}
            # In one order for every writer, or two servers could deadlock.
            for key, counts in sorted(self._rows.items())
        ]
        connection.execute(insert.on_conflict_do_update(index_elements=_KEYS, set_=sums), rows)


def distinct_faults(report: Report) -> list[Finding]:
    """Return the findings above `info`, with repeats in a file counted once, as in the score."""
    faults = (each for each in report.findings if each.severity != "info")
    return list({(f.location.file, f.rule, f.message): f for f in faults}.values())


def _counts(faults: list[Finding]) -> dict[str, int]:
    serious = sum(map(is_serious, faults))
    severities = Counter(str(fault.severity) for fault in faults)
    return {"flagged": int(serious > 0), "findings": serious, **severities}


def _grouped(faults: list[Finding], key: Callable[[Finding], str]) -> dict[str, list[Finding]]:
    groups = defaultdict(list)
    for fault in faults:
        groups[key(fault)].append(fault)
    return groups
