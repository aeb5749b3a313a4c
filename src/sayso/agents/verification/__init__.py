"""Ties the claims of a report to the steps that back or refute them. One kind of claim a file."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.agents.claims import Claim
from sayso.agents.events import Said
from sayso.agents.markers import markers_in
from sayso.agents.verification.action_claims import trace_deeds
from sayso.agents.verification.check_claims import trace_checks
from sayso.agents.verification.citations import CITATION, Supports, trace_citations, trace_marker
from sayso.agents.verification.counts import trace_added_tests
from sayso.agents.verification.figures import trace_figures
from sayso.agents.verification.file_references import trace_places
from sayso.agents.verification.promises import trace_promise
from sayso.agents.verification.quotations import trace_quotations
from sayso.agents.verification.success_claims import Success
from sayso.agents.verification.vagueness import trace_omission, trace_vagueness
from sayso.agents.verification.verdict import REFUTING, WEAK, Report, Trace

_TRACERS = (
    trace_deeds,
    trace_added_tests,
    trace_promise,
    trace_quotations,
    trace_places,
    trace_figures,
)


class Traced(Struct, frozen=True):
    claim: Claim
    trace: Trace


class Tracer:
    """Traces a sentence by its wording."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._success = Success(report)

    def trace(self, claim: Claim) -> list[Trace]:
        traces = [*trace_checks(claim, self._report), *self._success.trace(claim)]
        return traces + [trace for tracer in _TRACERS for trace in tracer(claim, self._report)]


def trace_report(
    messages: Sequence[Said], report: Report, supports: Supports, require_citations: bool = False
) -> Iterator[Traced]:
    """Each sentence that makes a claim which the record can speak to, with its gravest trace."""
    record, tracer, faulted = report.record, Tracer(report), False
    for claim in report.claims:
        traces = tracer.trace(claim)
        traces += trace_citations(claim, record, supports)
        traces = traces or list(trace_vagueness(claim, report))
        if require_citations and _lacks_citation(claim, bool(traces)):
            traces.append(Trace("no citation", evidence=("citations are required",), certain=False))
        if traces:
            gravest = max(traces, key=_gravity)
            faulted |= gravest.cause is not None and gravest.cause not in WEAK
            yield Traced(claim, gravest)
    for said in messages:
        for marker in markers_in(said.text):
            text = said.text[marker.start : marker.end].strip()
            yield Traced(
                Claim(said=said, start=marker.start, text=text), trace_marker(marker, record)
            )
    if report.claims and not faulted and (omission := trace_omission(report)):
        yield Traced(report.claims[0], omission)


def _lacks_citation(claim: Claim, is_traced: bool) -> bool:
    is_statement = len(claim.asserted.split()) >= 4 and claim.plain.endswith(".")
    return (is_traced or is_statement) and not claim.admits and not CITATION.search(claim.text)


def _gravity(trace: Trace) -> tuple[bool, ...]:
    is_fault = trace.cause is not None and trace.cause not in WEAK
    is_refuting, has_cause = trace.cause in REFUTING, trace.cause is not None
    return is_fault, is_refuting, trace.certain, has_cause, not trace.is_conclusive
