"""Chooses the APIs whose documentation a model should see.

Documentation that a model does not need costs tokens and distracts it, so the selective
strategy (DAG++) adds it only for an API that is faulty, rare or written without confidence.
"""

from collections.abc import Iterator

from sayso.code.documentation import Documentation
from sayso.core.case import Case
from sayso.core.errors import SaysoError
from sayso.core.report import Report
from sayso.core.severity import serious_findings
from sayso.engine import Checker
from sayso.repair.attempts import Documented, Strategy
from sayso.repair.documentation import apis_at_fault, documentation_for

MIN_CONFIDENCE = 0.8
_MAX_APIS = 6


def select(checker: Checker, case: Case, report: Report, strategy: Strategy) -> list[Documented]:
    """Return the APIs to document, most important first."""
    chosen: dict[str, Documented] = {}
    for each in _candidates(checker, case, report, strategy):
        chosen.setdefault(each.name, each)
    return list(chosen.values())[:_MAX_APIS]


def pages_for(checker: Checker, case: Case, report: Report, name: str) -> list[Documentation]:
    """Return an API's page, and its successor's if it was removed. Empty if none can be read."""
    releases = report.code.packages if report.code else ()

    def read(name: str) -> Documentation:
        return documentation_for(checker, name, case, releases=releases, with_members=False)

    try:
        page = read(name)
        has_successor = page.history and page.history.advice and page.nearby
        pages = [page, read(page.nearby[0].name)] if has_successor else [page]
    except SaysoError:
        return []
    return [each for each in pages if each.status != "unknown"]


def _candidates(
    checker: Checker, case: Case, report: Report, strategy: Strategy
) -> Iterator[Documented]:
    code = report.code
    if not code:
        return
    places = [each.location for each in serious_findings(report.findings)]
    names = apis_at_fault(checker, case) if places else {}
    for at in places:
        if name := names.get((at.file, at.line, at.column)):
            yield Documented(name, "faulty")
    yield from (Documented(api.name, "rare") for api in code.apis if api.frequency == "low")
    calls = code.confidence.calls if code.confidence else ()
    for call in sorted(calls, key=lambda call: call.probability):
        if call.probability < MIN_CONFIDENCE:
            yield Documented(call.api, "unsure")
    if strategy == "documented":
        yield from (Documented(api.name, "always") for api in code.apis)
