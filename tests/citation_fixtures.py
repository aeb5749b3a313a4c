"""Fixtures and made-up works for the tests of citations and of their repair."""

import pytest
from scholarly_server import scholarly_services

import sayso

TITLE = "Tidal drift of harbour buoys in winter storms"
BUOYS = {
    "title": TITLE,
    "authors": ["Núñez, Ana", "van der Berg, Jan Piet", "Müller, Kai"],
    "year": 2019,
    "venue": "Journal of Coastal Research",
    "doi": "10.5555/tide.1",
    "pmid": "1001",
}
MOORINGS = {
    "title": "Wave loads on chain moorings: a cohort study",
    "authors": ["Okafor, Ngozi"],
    "year": 2021,
    "venue": "Ocean Engineering",
    "doi": "10.5555/wave.2",
    "pmid": "1002",
}


def rules(report):
    return [finding.rule for finding in report.findings]


def statuses(report):
    return [reference.status for reference in report.citations.references]


def listed(*entries):
    return "\n\n## References\n\n" + "".join(f"{n}. {e}\n" for n, e in enumerate(entries, 1))


@pytest.fixture
def services(monkeypatch):
    """Every scholarly service, on loopback and empty."""
    with scholarly_services() as services:
        for name, url in services.settings().items():
            monkeypatch.setenv(f"SAYSO_{name.upper()}", url)
        yield services


@pytest.fixture
def check():
    """Checks an answer without models. The services are off, unless `services` is in use."""

    def check(answer, *sources, prompt=None, files=None, **settings):
        case = sayso.Case(
            response=answer, sources=sources or None, prompt=prompt, files=files or {}
        )
        with sayso.Checker(**{"detector": "fast", **settings}) as checker:
            return checker.check(case)

    return check
