"""This process's figures, for Prometheus."""

from msgspec.structs import asdict
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from sayso.history.entry import HistoryEntry
from sayso.server.check_queue import CheckQueue
from sayso.server.history_writer import HistoryWriter


class Metrics:
    """The metrics. No label comes from a request, since each value is kept forever."""

    def __init__(self, check_queue: CheckQueue, writer: HistoryWriter) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self._interactions = Counter(
            "sayso_interactions", "Finished interactions.", ["origin", "decision"], registry=own
        )
        self._findings = Counter("sayso_findings", "Findings.", ["rule", "severity"], registry=own)
        self._claims = Counter("sayso_claims", "Claims, by result.", ["result"], registry=own)
        self._seconds = Histogram("sayso_check_seconds", "The time of a check.", registry=own)
        self.held = Counter("sayso_held_answers", "Answers that the gate held.", registry=own)
        self.refused = Counter("sayso_refused_checks", "Checks that found no room.", registry=own)
        gauges = (
            ("sayso_waiting_checks", "Checks in the queue.", lambda: check_queue.waiting),
            ("sayso_history_up", "1 while the database answers.", lambda: writer.is_up),
            ("sayso_spooled", "Interactions that wait on the local disk.", writer.spool.__len__),
            ("sayso_lost", "Interactions that could be stored nowhere.", lambda: writer.lost),
        )
        for name, meaning, read in gauges:
            Gauge(name, meaning, registry=own).set_function(read)

    def count(self, entry: HistoryEntry) -> None:
        self._interactions.labels(entry.origin, entry.decision).inc()
        if report := entry.report:
            for result, claims in asdict(report.coverage).items() if report.coverage else ():
                self._claims.labels(result).inc(claims)
            self._seconds.observe(report.duration_ms / 1000)
            for finding in report.findings:
                self._findings.labels(finding.rule, finding.severity).inc()
